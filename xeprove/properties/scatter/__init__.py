"""Scattered loads and stores: chunks, and their distribution to lanes."""
