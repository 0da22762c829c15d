"""Fresh cases: small problems that a seed makes and exact arithmetic marks. `kinds.py` lists them."""
