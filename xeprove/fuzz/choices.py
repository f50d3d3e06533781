"""A kernel as a value: the choices that build it. Any choices build some kernel, so any may be dropped."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from typing import TypeVar

from xeprove.fuzz.generator.axes import Axis

T = TypeVar("T", bound=Hashable)


class Target(Enum):
    """The passes that a kernel is written for."""

    WORKGROUP = ("xegpu-wg-to-sg-distribute",)
    BLOCKING = ("xegpu-blocking",)
    LANES = ("xegpu-subgroup-distribute",)
    PROPAGATION = ("xegpu-propagate-layout", "xegpu-subgroup-distribute")
    FOLD = ("fold-memref-alias-ops",)
    XEGPU_FOLD = ("xegpu-fold-alias-ops",)

    @property
    def passes(self) -> tuple[str, ...]:
        return tuple(self.value)

    @property
    def has_lanes(self) -> bool:
        return self in (Target.LANES, Target.PROPAGATION)


@dataclass(frozen=True)
class Compiler:
    """What the generator knows of the compiler under test. All of it comes from a rule set."""

    rules: str
    # Ways to cut one dimension that its rules accept and `reference` does not.
    doubtful: tuple[Axis, ...] = ()


@dataclass(frozen=True)
class Recipe:
    target: Target
    compiler: Compiler
    # A choice that is not named here takes its first, simplest option.
    choices: Mapping[str, Hashable] = field(default_factory=dict)


class Chooser:
    """Answers the generator's questions from a recipe or, given a source of chance, at random."""

    def __init__(self, recipe: Recipe, chance: Random | None = None, prefix: str = "") -> None:
        """Chance decides only the choices whose names have the prefix."""
        self._prefix = prefix
        self._given = dict(recipe.choices)
        self._chance = chance
        # The choices that were asked for, each with the options that are simpler.
        self.made: dict[str, tuple[Hashable, Sequence[Hashable]]] = {}

    def pick(self, name: str, options: Sequence[T], odds: float | None = None) -> T:
        """One of the options. `odds` is the chance that it is not the first; by default all are alike.

        An option that is listed twice is twice as likely.
        """
        if self._chance and name not in self._given and name.startswith(self._prefix):
            strays = self._chance.random() < (1 - 1 / len(options) if odds is None else odds)
            self._given[name] = self._chance.choice(options[1:] or options) if strays else options[0]
        given = self._given.setdefault(name, options[0])
        position = next((n for n, each in enumerate(options) if each == given), 0)
        if position or name not in self.made:
            self.made[name] = given, tuple(dict.fromkeys(options[:position]))
        return options[position]

    def flip(self, name: str, odds: float) -> bool:
        return self.pick(name, (False, True), odds)
