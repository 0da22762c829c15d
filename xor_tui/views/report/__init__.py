"""The report that a student hands in."""
