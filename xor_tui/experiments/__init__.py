"""What can be run, and what comes of it."""
