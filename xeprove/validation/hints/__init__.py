"""Guesses that the proofs check. A wrong hint may lose a proof, and can never make one."""
