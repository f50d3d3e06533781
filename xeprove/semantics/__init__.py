"""The meaning of programs. One meaning serves source and target, unknowns and numbers."""
