"""Concrete runs of both programs. They can refute, and never prove."""
