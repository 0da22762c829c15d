"""Plots in data coordinates, and the ways to draw and tell them."""
