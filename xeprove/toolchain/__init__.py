"""Finds and runs mlir-opt, and knows how LLVM's releases differ."""
