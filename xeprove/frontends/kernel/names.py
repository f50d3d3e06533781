"""Names for checks. They say what is checked and never where, so that they outlast edits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from xeprove.properties.claims import Check
from xeprove.xegpu.layout import Layout


def extents(shape: Sequence[object]) -> str:
    return "x".join(str(extent) if isinstance(extent, int) else "?" for extent in shape) or "a scalar"


def brief(layout: Layout) -> str:
    """Such as `sg 8x4/32x32 inst 8x16 lane 1x16/1x1 order 0,1 slice 1`: each level's grid, then its tile."""
    levels = {
        "sg": (layout.sg_layout, layout.sg_data),
        "inst": (layout.inst_data,),
        "lane": (layout.lane_layout, layout.lane_data),
    }
    words = [
        f"{name} {'/'.join(map(extents, filter(None, sizes)))}"
        for name, sizes in levels.items()
        if any(sizes)
    ]
    lists = [("order", layout.order)] if layout.order else []
    lists += [("slice", dims) for dims in layout.slices]
    return " ".join([*words, *(f"{name} {','.join(map(str, dims)) or 'none'}" for name, dims in lists)])


def distinct(checks: Iterable[Check]) -> Iterator[Check]:
    """A name that several checks share is numbered from its second use."""
    seen: Counter[str] = Counter()
    for check in checks:
        seen[check.name] += 1
        yield check if seen[check.name] == 1 else replace(check, name=f"{check.name} #{seen[check.name]}")
