"""A terminal lab on why one neuron cannot compute XOR."""

__version__ = "0.3.0"
