"""SSH seats, handing in, and the instructor's overview."""
