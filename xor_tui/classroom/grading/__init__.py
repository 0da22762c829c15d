"""From logs and marks to points, and back to the students."""
