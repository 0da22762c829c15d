"""What a student can ask for, written once for the screen and the dialogue."""
