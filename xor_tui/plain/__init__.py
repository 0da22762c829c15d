"""The lab as a line-by-line dialogue."""
