"""The student's state and every action on it: lessons, runs, goals and the log."""
