"""Lessons as data: their format, their goals, and the built-in ones."""
