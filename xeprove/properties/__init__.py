"""What is claimed of layouts and memory accesses, and how each claim is decided."""
