"""Frozen values that the other layers exchange."""
