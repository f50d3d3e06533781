"""Reads MLIR, drives mlir-opt and gives ops their meaning."""
