"""Students on one shared account, told apart by their SSH keys."""
