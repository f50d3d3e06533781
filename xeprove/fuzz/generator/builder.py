"""Collects the ops of one generated kernel, with what is known about it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from xeprove.fuzz.generator.axes import LANES, Tiling
from xeprove.fuzz.generator.choices import Chooser, Recipe, Scenario
from xeprove.ir import types
from xeprove.ir.attributes import scalar_type
from xeprove.ir.builder import IRBuilder
from xeprove.ir.core import Opaque, Type, Value
from xeprove.toolchain.release import Role
from xeprove.xegpu.layout import Layout

# The names of the choices that add an op between the loads and the store start with this.
STEP = "step "
# The features of a kernel with an op that a pass may fold away, and with one that it may leave whole.
FOLDABLE, BELOW_WORKGROUPS = "op on constants", "op for subgroups"

_WITHOUT_TARGET = (Scenario.WORKGROUP, Scenario.BLOCKING, Scenario.VIEW_FOLD, Scenario.DESCRIPTOR_FOLD)
_TERMINATORS = {"scf.yield", "scf.condition"}
# The features of a tiling that are left when no op has its layout.
_OF_THE_SHAPE = {"rounds", "unit dim", "rank 3", "not a power of two"}


@dataclass(frozen=True)
class GeneratedKernel:
    recipe: Recipe
    text: str
    subgroups: int
    lanes: int
    # Whether the kernel has no layouts, so that propagation chooses them all.
    is_bare: bool
    # The size of its largest tiled value.
    elements: int
    ops: frozenset[str]
    # The steps between its loads and its store.
    steps: frozenset[str]
    features: frozenset[str]
    # The features that layouts decide, and that an earlier pass may therefore bring about.
    layout_features: frozenset[str]
    # The features that change what an op has to do, so that a pass has other code for each.
    cases: frozenset[str]
    # What makes the input invalid. A valid kernel has none.
    violations: frozenset[str]
    # For each choice that is not the simplest, the options that are simpler.
    simpler: Mapping[str, Sequence[Hashable]]

    @property
    def size(self) -> tuple[int, ...]:
        """Orders kernels, the smallest first."""
        steps = sum(name.startswith(STEP) for name in self.simpler)
        options = sum(map(len, self.simpler.values()))
        return len(self.violations), len(self.features), steps, len(self.simpler), options

    @property
    def meaning(self) -> tuple[object, ...]:
        """What stays the same when the kernel is written for another release."""
        return self.steps, self.features, self.violations, self.elements, self.subgroups

    @property
    def essential_choices(self) -> dict[str, Hashable]:
        """Those that are not the simplest. They alone build this kernel."""
        return {name: self.recipe.choices[name] for name in self.simpler}

    @property
    def is_small(self) -> bool:
        """A larger kernel is slow to run, and shows nothing more."""
        return self.subgroups <= 16 and self.elements <= (1024 if self.recipe.scenario.is_pipeline else 512)


@dataclass(frozen=True)
class Location:
    """Cells of an argument, one for each element of a value."""

    load: Callable[[], Value]
    store: Callable[[Value], object]


class Annotated(Enum):
    """Which ops of a kernel have layouts. Propagation is to find the rest."""

    ALL = auto()
    # Stores, and the ops that demand a layout of their operands: dpas and convert_layout.
    CONSUMERS = auto()
    NONE = auto()


def is_float(element: str) -> bool:
    return scalar_type(element).kind == "float"


def bits(element: str) -> int:
    return scalar_type(element).bits


def vector(tiling: Tiling, element: str) -> Type:
    return types.vector(tiling.shape, element)


class KernelBuilder(IRBuilder):
    def __init__(self, recipe: Recipe, chooser: Chooser) -> None:
        super().__init__(recipe.compiler.release.forms)
        self.recipe = recipe
        self.scenario = recipe.scenario
        self.role = recipe.scenario.role
        self.chooser = chooser
        self.pick = chooser.pick
        self.flip = chooser.flip
        self.steps: set[str] = set()
        self.features: set[str] = set()
        self.layout_features: set[str] = set()
        self.cases: set[str] = set()
        self.violations: set[str] = set()
        self.subgroups = 1
        self.annotated = Annotated.ALL
        # Whether a default order is written out.
        self.writes_orders = False
        # Whether workgroup layouts also have inst_data, for the pass to hand on.
        self.has_inner_level = False
        # The counter of the loop that is being written, if one is.
        self.counter: Value | None = None
        self._elements = 0

    @property
    def is_bare(self) -> bool:
        return self.annotated is Annotated.NONE

    def feature(self, name: str, odds: float, scope: str = "") -> bool:
        """Choose whether the kernel has a feature."""
        if taken := self.flip(f"{scope}.{name}", odds):
            self.features.add(name)
        return taken

    def layout_feature(self, name: str, odds: float) -> bool:
        """Choose whether lane-level code has a feature that it would get from a layout."""
        if taken := self.flip(f".{name}", odds):
            self.layout_features.add(name)
        return taken

    def violation(self, why: str, odds: float) -> bool:
        """Choose whether to make the input invalid. One violation in a kernel is enough."""
        if taken := not self.violations and self.flip(why, odds):
            self.violations.add(why)
        return taken

    def cache_hints(self, scope: str) -> dict[str, Opaque]:
        """Now and then, attributes for an access. They change no value."""
        if not self.flip(f"{scope}.hints", 0.05):
            return {}
        return dict.fromkeys(("l1_hint", "l2_hint"), Opaque("xegpu.cache_hint", "uncached"))

    def tiled(
        self, name: str, operands: Sequence[Value], tiling: Tiling, element: str, **attributes: object
    ) -> Value:
        """The result of an op that is no anchor."""
        if operands and all(each.op and each.op.name == "arith.constant" for each in operands):
            self.features.add(FOLDABLE)
        layout = self.produced(tiling)
        return self.value(name, operands, vector(tiling, element), layout_result_0=layout, **attributes)

    def layout(self, tiling: Tiling) -> Layout:
        grid, tile = tuple(axis.grid for axis in tiling.axes), tuple(axis.tile for axis in tiling.axes)
        hidden = tuple(place for place, axis in enumerate(tiling.axes) if axis.hidden)
        common = Layout(slices=(hidden,) if hidden else ())
        if self.role is Role.BLOCKING:
            # Where a pass recovers layouts, the slice tells it how to cut the source of a reduction.
            if self.forms.has_anchor_layouts_only:
                return replace(common, inst_data=tile)
            return Layout(inst_data=tuple(axis.tile for axis in tiling.shown))
        if self.writes_orders or not tiling.is_row_major:
            common = replace(common, order=tiling.order)
        if self.scenario.has_lanes:
            return replace(common, lane_layout=grid, lane_data=tile)
        return replace(common, sg_layout=grid, sg_data=tile, inst_data=tile if self.has_inner_level else None)

    def consumed(self, tiling: Tiling) -> Layout | None:
        """The layout that a consumer writes for a value, unless layouts are left out."""
        found = set(tiling.features(self.scenario.has_lanes))
        self.layout_features.update(found & _OF_THE_SHAPE if self.is_bare else found)
        self._elements = max(self._elements, tiling.count)
        return None if self.is_bare else self.layout(tiling)

    def produced(self, tiling: Tiling) -> Layout | None:
        """The layout that the op which makes a value writes for it, unless propagation is to find it."""
        layout = self.consumed(tiling)
        return layout if self.annotated is Annotated.ALL else None

    def finish(self) -> GeneratedKernel:
        made = self.chooser.made
        # Propagation takes the number of subgroups from the size of the block.
        is_launched = self.scenario is Scenario.PROPAGATED_WORKGROUP or self.scenario.reaches_xevm
        threads = self.subgroups * LANES if is_launched else None
        return GeneratedKernel(
            replace(self.recipe, choices={name: chosen for name, (chosen, _) in made.items()}),
            self.text("m", "k", self.scenario not in _WITHOUT_TARGET, threads),
            self.subgroups,
            LANES if self.scenario.has_lanes or self.scenario.reaches_xevm else 1,
            self.is_bare and self.scenario.is_propagated,
            self._elements,
            frozenset(inner.name for op in self.body.ops for inner in op.walk()) - _TERMINATORS,
            frozenset(self.steps),
            frozenset(self.features | self.layout_features),
            frozenset(self.layout_features),
            frozenset(self.cases),
            frozenset(self.violations),
            {name: simpler for name, (_, simpler) in made.items() if simpler},
        )


# Asks for a value of this tiling and element type.
Operand = Callable[[Tiling, str], Value]
