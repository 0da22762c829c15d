"""The screens of the board, the projector and marking."""
