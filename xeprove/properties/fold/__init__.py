"""Folding a subview, expand_shape or collapse_shape into the access that uses it."""
