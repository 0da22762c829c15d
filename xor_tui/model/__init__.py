"""Networks, datasets, proofs and training: no screen and no log."""
