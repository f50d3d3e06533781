"""The three levels at which XeGPU code is written."""

from enum import StrEnum


class Level(StrEnum):
    """A function at some level runs once for each unit of that level."""

    WORKGROUP = "workgroup"
    SUBGROUP = "subgroup"
    LANE = "lane"
