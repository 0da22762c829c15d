"""What each moment shows, for the screen and the dialogue alike."""
