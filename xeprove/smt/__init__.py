"""Terms, their evaluation and proof strategies. The only layer that imports z3 or sympy."""
