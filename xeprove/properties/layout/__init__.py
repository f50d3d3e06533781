"""The nine properties of a layout on a shape."""
