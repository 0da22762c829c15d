"""Built-in datasets, CSV files and network files."""
