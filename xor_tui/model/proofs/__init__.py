"""Separability and order, with proofs."""
