"""Collects the text of one kernel, with what is known about it."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from xeprove.fuzz.choices import Chooser, Recipe, Target
from xeprove.fuzz.generator.axes import Tiling
from xeprove.xegpu.layout import Layout

LANES = 16
# The names of the choices that add an op between the loads and the store start with this.
STEP = "step "
BITS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "index": 64, "f16": 16, "bf16": 16, "f32": 32}

_BODY = 2
_OP = re.compile(r"^\s*(?:%[^=]*= )?([a-z]+\.[\w.]+)")


@dataclass(frozen=True)
class Kernel:
    recipe: Recipe
    text: str
    subgroups: int
    lanes: int
    # The size of its largest tiled value.
    elements: int
    ops: frozenset[str]
    corners: frozenset[str]
    # Why the input is not sound. A sound one has none.
    flaws: frozenset[str]
    # For each choice that is not the simplest, the options that are simpler.
    simpler: Mapping[str, Sequence[Hashable]]

    @property
    def size(self) -> tuple[int, ...]:
        """Orders kernels, the plainest first."""
        steps = sum(name.startswith(STEP) for name in self.simpler)
        return (
            len(self.flaws),
            len(self.corners),
            steps,
            len(self.simpler),
            sum(map(len, self.simpler.values())),
        )

    @property
    def is_small(self) -> bool:
        """A larger kernel is slow to run, and shows nothing more."""
        return self.subgroups <= 16 and self.elements <= 512


@dataclass(frozen=True)
class Place:
    """Cells of an argument, one for each element of a value."""

    load: Callable[[], str]
    store: Callable[[str], None]


def is_float(element: str) -> bool:
    return "f" in element


def listed(values: Sequence[object]) -> str:
    return f"[{', '.join(map(str, values))}]"


def shaped(shape: Sequence[int], element: str) -> str:
    return "x".join([*map(str, shape), element])


def vector(tiling: Tiling, element: str) -> str:
    return f"vector<{shaped(tiling.shape, element)}>"


def attributes(*entries: str, inherent: bool = False) -> str:
    """An attribute dictionary with a space before it, or nothing if every entry is empty."""
    body = ", ".join(filter(None, entries))
    return body and (f" <{{{body}}}>" if inherent else f" {{{body}}}")


class Builder:
    def __init__(self, recipe: Recipe, chooser: Chooser) -> None:
        self.recipe = recipe
        self.target = recipe.target
        self.chooser = chooser
        self.pick = chooser.pick
        self.flip = chooser.flip
        self.corners: set[str] = set()
        self.flaws: set[str] = set()
        self.subgroups = 1
        # Whether a default order is written out.
        self.writes_orders = False
        # Whether ops go without layouts, which propagation is to find.
        self.is_bare = recipe.target is Target.PROPAGATION
        # Whether workgroup layouts also have inst_data, for the pass to hand on.
        self.has_inner_level = False
        # The counter of the loop that is being written, if one is.
        self.counter = ""
        self._elements = 0
        self._arguments: dict[str, str] = {}
        self._aliases: dict[Layout, str] = {}
        self._lines: list[str] = []
        self._indices: dict[int, str] = {}
        self._depth = _BODY
        self._values = 0

    def corner(self, name: str, odds: float, scope: str = "") -> bool:
        """Choose whether to go into a corner."""
        if taken := self.flip(f"{scope}.{name}", odds):
            self.corners.add(name)
        return taken

    def flaw(self, why: str, odds: float) -> bool:
        """Choose whether to make the input unsound. One flaw in a kernel is enough."""
        if taken := not self.flaws and self.flip(why, odds):
            self.flaws.add(why)
        return taken

    def argument(self, name: str, kind: str) -> str:
        """A new argument, which so shares no memory with another."""
        names = (f"%{name}{number if number > 1 else ''}" for number in range(1, len(self._arguments) + 2))
        fresh = next(each for each in names if each not in self._arguments)
        self._arguments[fresh] = kind
        return fresh

    def name(self) -> str:
        self._values += 1
        return f"%v{self._values - 1}"

    def do(self, text: str) -> None:
        self._lines.append("  " * self._depth + text)

    def let(self, text: str) -> str:
        self.do(f"{(name := self.name())} = {text}")
        return name

    def index(self, value: int) -> str:
        """A constant. One that stands outside every region is used again."""
        name = self._indices.get(value) or self.let(f"arith.constant {value} : index")
        if self._depth == _BODY:
            self._indices[value] = name
        return name

    def op(self, head: str, result: Tiling, types: str) -> str:
        """An op whose layout stands between its operands and its types."""
        return self.let(f"{head}{self.tag(result)} : {types}")

    @contextmanager
    def region(self, opening: str, closing: str = "") -> Iterator[None]:
        self.do(f"{opening} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.do(f"}}{closing}")

    def layout(self, tiling: Tiling) -> Layout:
        grid, tile = tuple(axis.grid for axis in tiling.axes), tuple(axis.tile for axis in tiling.axes)
        if self.target is Target.BLOCKING:
            return Layout(inst_data=tuple(axis.tile for axis in tiling.shown))
        hidden = tuple(place for place, axis in enumerate(tiling.axes) if axis.hidden)
        order = tiling.order if self.writes_orders or not tiling.is_row_major else None
        common = Layout(order=order, slices=(hidden,) if hidden else ())
        if self.target.has_lanes:
            return replace(common, lane_layout=grid, lane_data=tile)
        return replace(common, sg_layout=grid, sg_data=tile, inst_data=tile if self.has_inner_level else None)

    def alias(self, tiling: Tiling) -> str:
        """The name of a tiling's layout, or nothing where layouts are left out."""
        self.corners.update(
            set(tiling.corners(self.target.has_lanes)) - ({"slice"} if self.is_bare else set())
        )
        self._elements = max(self._elements, tiling.count)
        if self.is_bare:
            return ""
        return self._aliases.setdefault(self.layout(tiling), f"#l{len(self._aliases)}")

    def entry(self, key: str, tiling: Tiling) -> str:
        return (alias := self.alias(tiling)) and f"{key} = {alias}"

    def tag(self, result: Tiling) -> str:
        return attributes(self.entry("layout_result_0", result))

    def finish(self) -> Kernel:
        arguments = ", ".join(f"{name}: {kind}" for name, kind in self._arguments.items())
        chip = ' [#xevm.target<chip = "pvc">]' if self.target.has_lanes else ""
        lines = [
            *(f"{alias} = {layout}" for layout, alias in self._aliases.items()),
            f"gpu.module @m{chip} {{",
            f"  gpu.func @k({arguments}) {{",
            *self._lines,
            "    gpu.return\n  }\n}\n",
        ]
        made = self.chooser.made
        return Kernel(
            replace(self.recipe, choices={name: chosen for name, (chosen, _) in made.items()}),
            "\n".join(lines),
            self.subgroups,
            LANES if self.target.has_lanes else 1,
            self._elements,
            frozenset(found[1] for found in map(_OP.match, self._lines) if found) - {"scf.yield"},
            frozenset(self.corners),
            frozenset(self.flaws),
            {name: simpler for name, (_, simpler) in made.items() if simpler},
        )
