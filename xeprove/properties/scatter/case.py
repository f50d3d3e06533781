"""One slot of one subgroup or lane in a scattered op, and one element of its value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple, Self

from xeprove.properties.memory.cases import Arbitrary, Call
from xeprove.properties.memory.diff import Observable
from xeprove.properties.scatter.levels import LANE, ScatterLevel, Split, instruction_shape, levels
from xeprove.properties.scatter.subject import ScatteredOp
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import Record, as_data
from xeprove.smt.logic import Bool, all_of, and_, eq, ite, lt, maximum
from xeprove.smt.terms import Int, product, variable
from xeprove.xegpu.indices import dot, inside, row_major, unflatten
from xeprove.xegpu.layout import Sizes, shape_text
from xeprove.xegpu.uarch import DEFAULT_TARGET, Target, target_named

GUARD = "accepts_scatter"
LIMIT = "scatter_max_bytes"
SLOTS, COORDINATE, HOLDING = "lane_slots", "lane_coordinate", "lane_holding"
OFFSET, MASK = "lane_offset", "lane_mask"


class Computed(NamedTuple):
    """One number for each dimension, with the calls that gave them."""

    numbers: Sizes
    calls: list[Call]


@lru_cache(maxsize=1024)
def _along(rules: RuleSet, title: str, hook: str, *numbers: Int) -> Call:
    return Call(title, rules, rules.call(hook, *data(numbers)))


@dataclass(frozen=True)
class ScatterCase:
    rules: RuleSet
    subject: ScatteredOp
    # Which of the subject's levels, if it has any.
    depth: int
    # The subgroup or lane: its place in the value's root grid, and how many whole grids come before it.
    place: Sizes
    copy: Int
    # One of its offsets, and one element of that chunk.
    slot: Sizes
    step: Int
    # Any index into the value.
    element: Sizes
    guarded: bool = False
    assumed: Bool = True
    offset_at: Arbitrary = Arbitrary("offset", -inf, inf, 0, 100)  # noqa: RUF009
    mask_at: Arbitrary = Arbitrary("mask", 0, 1, 1, 0)  # noqa: RUF009
    memory_at: Arbitrary = Arbitrary("memory", -inf, inf, 0, 1)  # noqa: RUF009

    @staticmethod
    def each(subject: ScatteredOp, rules: RuleSet) -> list["ScatterCase"]:
        """One for each level, outermost first, and at least one."""

        def unknowns(name: str, bounds: Sizes) -> Sizes:
            return tuple(0 if bound == 1 else variable(f"{name}{dim}", 0) for dim, bound in enumerate(bounds))

        cases = []
        for depth, level in enumerate(levels(subject)):
            value = level.value
            same_grid = level.offsets.root == level.mask.root == value.root
            cases.append(
                ScatterCase(
                    rules,
                    subject,
                    depth,
                    unknowns("place", value.root),
                    0 if same_grid else variable("copy", 0),
                    tuple(variable(f"slot{dim}", 0) for dim in range(len(subject.shape))),
                    0 if value.extents[-1] == 1 else variable("c", 0),
                    unknowns("x", value.extents),
                )
            )
        return cases or [ScatterCase(rules, subject, 0, (), 0, (), 0, ())]

    def under(self, rules: RuleSet) -> Self:
        return replace(self, rules=rules)

    @cached_property
    def levels(self) -> list[ScatterLevel]:
        return levels(self.subject)

    @property
    def level(self) -> ScatterLevel:
        return self.levels[self.depth]

    @property
    def target(self) -> Target:
        return target_named(self.subject.target)

    @property
    def has_lanes(self) -> bool:
        return any(level.name == LANE for level in self.levels)

    @property
    def chunk(self) -> Int:
        return self.level.value.extents[-1]

    @cached_property
    def _target_record(self) -> Record:
        names = ("subgroup_size", "packing_bits", "max_chunk")
        return Record("target", {name: getattr(self.target, name) for name in names})

    @cached_property
    def limit(self) -> tuple[Int, list[Call]]:
        """The most bytes in one instruction, or 0 for no limit."""
        if not isinstance(self.subject.max_bytes, str):
            return 0 if self.subject.max_bytes is None else self.subject.max_bytes, []
        call = Call("the limit", self.rules, self.rules.call(LIMIT, self._target_record))
        return call.number, [call]

    @cached_property
    def _op(self) -> Record:
        *shape, chunk = instruction_shape(self.subject)
        lanes = self.levels[-1].value
        fields = {"shape": data(shape), "lane_layout": data(lanes.grid), "lane_data": data(lanes.tile)}
        numbers = {
            "bits": self.subject.element.bits,
            "chunk_size": as_data(chunk),
            "max_bytes": self.limit[0],
        }
        return Record("scattered op", {**fields, **numbers, "target": self._target_record})

    @cached_property
    def guard(self) -> Call:
        return Call("the guard", self.rules, self.rules.call(GUARD, self._op))

    @cached_property
    def given(self) -> Bool:
        subject = self.subject
        accepted = self.guard.evaluation.holds() if self.guarded else True
        valid = all_of(level.valid for level in self.levels)
        return and_(subject.valid(), valid, subject.parameters.assumed, self.assumed, accepted)

    @cached_property
    def id(self) -> Int:
        value = self.level.value
        return value.id_at(self.place, range(len(value.root))) + self.copy * product(value.root)

    def per_dim(self, title: str, hook: str, split: Split, *more: Sizes) -> list[Call]:
        rows = zip(split.extents, split.grid, split.tile, *more, strict=True)
        return [_along(self.rules, title, hook, *row) for row in rows]

    def slots(self, split: Split) -> Computed:
        calls = self.per_dim("the number of slots", SLOTS, split)
        return Computed(tuple(call.number for call in calls), calls)

    def held(self, what: str, split: Split, slot: Sizes) -> Computed:
        """The index that the id holds in this slot."""
        value = self.level.value
        alike = (split.root, split.order) == (value.root, value.order)
        place = self.place if alike else split.root_place(self.id)
        calls = self.per_dim(f"the {what}", COORDINATE, split, tuple(place[dim] for dim in split.kept), slot)
        return Computed(tuple(call.number for call in calls), calls)

    @cached_property
    def access(self) -> Int:
        """The number of this access among those of the id, whose vectors are flattened row-major."""
        return dot(self.slot, row_major(self.slots(self.level.offsets).numbers))

    def _slot_among(self, counts: Sizes) -> Sizes:
        return (
            self.slot if counts == self.slots(self.level.offsets).numbers else unflatten(self.access, counts)
        )

    @cached_property
    def own(self) -> dict[str, Computed]:
        """The positions in the offsets and in the mask that the id holds for this access."""
        others = self.level.others.items()
        return {
            name: self.held(name, split, self._slot_among(self.slots(split).numbers))
            for name, split in others
        }

    @cached_property
    def filled(self) -> Computed:
        """The index of the value that element `step` of this access stands for: slot access * C + step."""
        counts = self.slots(self.level.value).numbers
        whole, flat = (
            (*self._slot_among(counts[:-1]), self.step),
            unflatten(self.access * self.chunk + self.step, counts),
        )
        slot = tuple(ite(eq(counts[-1], self.chunk), a, b) for a, b in zip(whole, flat))
        return self.held("value", self.level.value, slot)

    @cached_property
    def exists(self) -> Bool:
        """There is such an id, and each of its three vectors has this slot."""
        level = self.level
        splits = (level.value, level.offsets, level.mask)
        id_count = maximum(
            product(level.value.root), maximum(product(level.offsets.root), product(level.mask.root))
        )
        value, offsets, mask = (self.slots(split).numbers for split in splits)
        whole = and_(value[:-1] == offsets, eq(value[-1], self.chunk))
        return and_(
            inside(self.place, level.value.root),
            self.copy == 0 or lt(self.id, id_count),
            inside((*self.slot, self.step), (*offsets, self.chunk)),
            mask == offsets or lt(self.access, product(mask)),
            lt(ite(whole, -1, self.access * self.chunk + self.step), product(value)),
        )

    def written(self, index: Sizes) -> list[Int]:
        """An index or a shape of the value, without the chunk's dimension if the user's has none."""
        return list(index[: len(self.subject.value_shape)])

    def position(self, index: Sizes) -> Int:
        return dot(index, row_major(self.level.offsets.extents))

    @cached_property
    def used(self) -> Computed:
        """(i, n, j): the access starts at offsets[i] + n, under mask[j]."""
        offset, mask = (self.position(self.own[name].numbers) for name in ("offsets", "mask"))
        if self.level.name != LANE:
            return Computed((offset, 0, mask), [])
        first, second = (
            Call(title, self.rules, self.rules.call(hook, self._op, *data([self.id, self.access, own])))
            for title, hook, own in (
                ("the lane's offset", OFFSET, offset),
                ("the lane's mask bit", MASK, mask),
            )
        )
        return Computed((*first.evaluation.numbers(2), second.number), [first, second])

    def owner(self, element: Sizes) -> tuple[Sizes, Sizes, list[Call]]:
        """The place and the slot that are said to hold an element of the value."""
        calls = self.per_dim("the owner", HOLDING, self.level.value, element)
        place, slot = zip(*(call.evaluation.numbers(2) for call in calls))
        return place, slot, calls

    def observables(self) -> Sequence[Observable]:
        place, slot, calls = self.owner(self.element)
        what = f"slot {self.access} of lane {self.id}"
        in_value = inside(self.element, self.level.value.extents)
        return [
            Observable(
                "the limit on bytes", [self.limit[0]], self.limit[1], spell=lambda n: str(n[0] or "none")
            ),
            Observable("the shape of a lane's value", *self.slots(self.level.value)),
            Observable(f"the element in {what}", *self.filled, self.exists),
            Observable(
                f"the place and slot of element {list(self.element)}", (*place, *slot), calls, in_value
            ),
            Observable(
                f"the access in {what}",
                *self.used,
                self.exists,
                lambda used: f"at offsets[{used[0]}] + {used[1]} under mask[{used[2]}]",
            ),
        ]

    @property
    def simple_inputs(self) -> Sequence[Bool]:
        if not self.has_lanes:
            return []
        lanes = self.levels[-1].value
        subgroup = eq(product(lanes.root), self.target.subgroup_size)
        return [and_(subgroup, eq(product(lanes.extents[:-1]), self.target.subgroup_size)), subgroup]

    def spec(self) -> dict[str, object]:
        subject, shape = self.subject, self.subject.shape
        layouts = {name: getattr(subject, name) for name in ("layout", "offsets_layout", "mask_layout")}
        return {
            "kind": "scatter",
            "element": subject.element.name,
            "offsets": subject.offsets or (shape[0] if len(shape) == 1 else shape_text(shape)),
            "chunk_size": subject.chunk_size,
            **{name: str(layout) for name, layout in layouts.items() if layout},
            **({} if subject.mask is None else {"mask": subject.mask}),
            **({} if subject.max_bytes == "rules" else {"max_bytes": subject.max_bytes}),
            **({} if subject.stores else {"op": "load"}),
            **({} if subject.target == DEFAULT_TARGET else {"target": subject.target}),
        }

    def __str__(self) -> str:
        return str(self.subject)
