"""A small IR, its parser for MLIR's generic form, and views that name the operands of ops."""
