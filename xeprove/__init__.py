"""xeprove: a verifier for the distribution rules of XeGPU."""

__version__ = "0.1.0"
