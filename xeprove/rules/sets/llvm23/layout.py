"""Layouts in LLVM 23.1. Its acceptance and both coordinate paths are those of `llvm23-dev`."""

extends = "llvm23-dev"


def accepts_missing_data():
    """LayoutAttr::verify wants sg_data with sg_layout, and lane_data with lane_layout."""
    return False
