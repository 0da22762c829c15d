"""Documents as blocks, and blocks as lines, Markdown or HTML."""
