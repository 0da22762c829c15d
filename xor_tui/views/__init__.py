"""Runs as text, built once for the screen, the dialogue and the report."""
