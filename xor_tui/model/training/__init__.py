"""Backpropagation, and the loop around it."""
