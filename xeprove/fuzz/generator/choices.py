"""A kernel as a value: the choices that build it. Any choices build some kernel, so any may be dropped."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from typing import TypeVar

from xeprove.fuzz.generator.axes import Axis
from xeprove.toolchain.release import LEVELS, Release, Role
from xeprove.xegpu.level import Level

T = TypeVar("T", bound=Hashable)


class Scenario(Enum):
    """The passes that a kernel is written for, by their roles."""

    WORKGROUP = (Role.WORKGROUP,)
    BLOCKING = (Role.BLOCKING,)
    PEEPHOLE = (Role.PEEPHOLE,)
    LANES = (Role.LANE,)
    PROPAGATED_WORKGROUP = (Role.PROPAGATION, Role.WORKGROUP)
    PROPAGATED_BLOCKING = (Role.PROPAGATION, Role.BLOCKING)
    PROPAGATED_LANES = (Role.PROPAGATION, Role.LANE)
    VIEW_FOLD = (Role.VIEW_FOLD,)
    DESCRIPTOR_FOLD = (Role.DESCRIPTOR_FOLD,)
    FROM_VECTOR = (Role.FROM_VECTOR,)
    LINEARIZATION = (Role.LINEARIZATION,)
    TO_XEVM = (Role.TO_XEVM,)
    # The release's own pipeline, which has many other passes between these.
    SUBGROUP_PIPELINE = (Role.PROPAGATION, Role.LANE, Role.TO_XEVM)
    WORKGROUP_PIPELINE = (Role.PROPAGATION, Role.WORKGROUP, Role.BLOCKING, Role.LANE, Role.TO_XEVM)

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(self.value)

    @property
    def role(self) -> Role:
        """That of the pass which the kernel's layouts are meant for."""
        return next(role for role in self.roles if role is not Role.PROPAGATION)

    @property
    def is_propagated(self) -> bool:
        return Role.PROPAGATION in self.roles

    @property
    def reaches_xevm(self) -> bool:
        return Role.TO_XEVM in self.roles

    @property
    def is_pipeline(self) -> bool:
        return self.is_propagated and self.reaches_xevm

    @property
    def level(self) -> Level | None:
        """The level of the kernel, where its passes do not tell."""
        return Level.LANE if self is Scenario.TO_XEVM else None

    @property
    def has_lanes(self) -> bool:
        """Whether values are shaped for the 16 lanes of a subgroup."""
        return self.role in (Role.LANE, Role.PEEPHOLE) or self is Scenario.PROPAGATED_BLOCKING

    def is_in(self, release: Release) -> bool:
        return all(role in release.passes for role in self.roles)

    def passes(self, release: Release) -> tuple[str, ...]:
        if self.is_pipeline:
            # The default format of the binary needs Intel's compiler.
            return (f"{release.pipeline}=xegpu-op-level={LEVELS[self.role][0]} binary-format=llvm",)
        return tuple(
            release.propagation(self.role) if role is Role.PROPAGATION else release.passes[role]
            for role in self.roles
        )


@dataclass(frozen=True)
class CompilerFacts:
    """What the generator knows of the compiler under test."""

    release: Release
    # Ways to cut one dimension that the release's rule set accepts and `reference` does not.
    wrongly_accepted: tuple[Axis, ...] = ()


@dataclass(frozen=True)
class Recipe:
    scenario: Scenario
    compiler: CompilerFacts
    # A choice that is not named here takes its first, simplest option.
    choices: Mapping[str, Hashable] = field(default_factory=dict)

    @property
    def passes(self) -> tuple[str, ...]:
        return self.scenario.passes(self.compiler.release)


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
