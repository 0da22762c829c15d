"""A presenter for each kind of experiment."""
