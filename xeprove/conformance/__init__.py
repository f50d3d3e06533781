"""Asks a real mlir-opt what it makes of a layout, and compares the answer with a rule set."""
