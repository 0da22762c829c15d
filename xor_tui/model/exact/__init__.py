"""Arithmetic that decides: error bounds, formulas and intervals."""
