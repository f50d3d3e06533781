"""The conditions that a guard is made of: comparisons and divisibility, one dimension at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from math import prod
from typing import NamedTuple

from xeprove.properties.layout.soundness import LayoutOnShape
from xeprove.smt.rewrite import Model
from xeprove.xegpu.layout import SIZE_FIELDS

# What a level splits: the tile of the level above it, or else the shape.
EXTENT = "extent"


class Scope(NamedTuple):
    """The layouts that a condition applies to, and the quantities that it may mention."""

    layouts: str
    needs: tuple[str, ...]
    lacks: tuple[str, ...]
    # The fields that may hold the extent, of which the first that is present does.
    above: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (EXTENT if self.above else "shape", *self.needs)

    def rows(self, placed: LayoutOnShape) -> list[tuple[int, ...]]:
        """The values of the names along each dimension that the slices keep."""
        layout = placed.layout
        fields = {name: layout.keep(sizes) for name in SIZE_FIELDS if (sizes := getattr(layout, name))}
        if not set(self.needs) <= fields.keys() or not fields.keys().isdisjoint(self.lacks):
            return []
        extents = next((fields[name] for name in self.above if name in fields), placed.shape)
        return list(zip(*map(Model().evaluate, (extents, *(fields[name] for name in self.needs)))))


SUBGROUPS = Scope("with sg_layout", ("sg_layout", "sg_data"), (), ())
INSTRUCTIONS = Scope("with inst_data", ("inst_data",), (), ("sg_data",))
LANES = Scope("with lane_layout", ("lane_layout", "lane_data"), (), ("inst_data", "sg_data"))
# The two paths must also agree on such an attribute as it is written.
LANES_AS_WRITTEN = Scope(
    "with inst_data and lane_layout but no sg_layout",
    ("inst_data", "lane_layout", "lane_data"),
    ("sg_layout",),
    (),
)
SCOPES = (SUBGROUPS, INSTRUCTIONS, LANES, LANES_AS_WRITTEN)

# A number, or a product of names.
Quantity = int | tuple[str, ...]

# Each relation as Python and C++ both spell it, with its meaning.
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "{a} % {b} == 0": lambda a, b: a % b == 0,
    "{a} == {b}": lambda a, b: a == b,
    "{a} <= {b}": lambda a, b: a <= b,
    "{a} < {b}": lambda a, b: a < b,
    "({a} & ({a} - 1)) == 0": lambda a, _: a & (a - 1) == 0,
}
_MULTIPLE, _EQUAL, _AT_MOST, _BELOW, _POWER_OF_TWO = _RELATIONS


@dataclass(frozen=True)
class Comparison:
    relation: str
    left: Quantity
    right: Quantity

    def holds(self, values: Mapping[str, int]) -> bool:
        a, b = (
            x if isinstance(x, int) else prod(values[name] for name in x) for x in (self.left, self.right)
        )
        return _RELATIONS[self.relation](a, b)

    @property
    def length(self) -> int:
        return 1 + sum(1 if isinstance(x, int) else len(x) for x in (self.left, self.right))

    def text(self, spell: Callable[[str], str]) -> str:
        a, b = (str(x) if isinstance(x, int) else " * ".join(map(spell, x)) for x in (self.left, self.right))
        return self.relation.format(a=a, b=f"({b})" if self.relation == _MULTIPLE and " " in b else b)


class Condition(NamedTuple):
    """One of the comparisons holds along every dimension of each layout in the scope."""

    scope: Scope
    choices: tuple[Comparison, ...]

    @property
    def length(self) -> int:
        return sum(each.length for each in self.choices)

    def admits(self, placed: LayoutOnShape) -> bool:
        rows = (dict(zip(self.scope.names, row)) for row in self.scope.rows(placed))
        return all(any(each.holds(row) for each in self.choices) for row in rows)


def comparisons(scope: Scope, constants: Sequence[int]) -> Iterator[Comparison]:
    """Of two that hold of the same examples, the one that comes first is used."""
    quantities: list[tuple[str, ...]] = [(name,) for name in scope.names]
    if len(scope.needs) > 1:
        quantities.append(scope.needs[-2:])
    pairs = [(a, b) for a, b in permutations(quantities, 2) if set(a).isdisjoint(b)]
    yield from (Comparison(_MULTIPLE, a, b) for a, b in pairs)
    yield from (Comparison(_EQUAL, a, b) for a, b in combinations(quantities, 2) if (a, b) in pairs)
    yield from (Comparison(relation, a, b) for relation in (_AT_MOST, _BELOW) for a, b in pairs)
    yield from (Comparison(_EQUAL, a, 1) for a in quantities)
    yield from (Comparison(_POWER_OF_TWO, a, 0) for a in quantities if len(a) == 1)
    for constant in constants:
        for a in quantities:
            yield from (Comparison(relation, a, constant) for relation in (_AT_MOST, _BELOW, _MULTIPLE))
            yield Comparison(_MULTIPLE, constant, a)
