"""Builds random kernels from a list of choices."""
