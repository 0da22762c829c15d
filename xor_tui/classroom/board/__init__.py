"""The class as it works, and its votes."""
