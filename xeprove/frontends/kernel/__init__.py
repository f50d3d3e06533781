"""Turns kernels into the checks that a spec would give."""
