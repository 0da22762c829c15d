"""Labelled rows from CSV and ARFF files."""
