"""Proofs over unknown sizes, where terms multiply and divide unknowns."""
