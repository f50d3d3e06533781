"""Turns what users write, specs and kernels, into checks."""
