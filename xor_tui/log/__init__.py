"""The run log: its format, and keeping it safe on disk."""
