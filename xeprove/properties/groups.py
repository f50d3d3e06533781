"""The groups of theorems that `prove` and `diff` go through."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from xeprove.properties.claims import Theorem
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import hooks_about

GROUPS = ("layout", "relations", "scatter", "descriptor", "fold")


class Group(Protocol):
    """The module `theorems` of a group's package."""

    def theorems(self, max_rank: int) -> Sequence[Theorem]:
        """What `prove` shows of a rule set."""

    def differences(self, old: RuleSet, max_rank: int) -> Sequence[Theorem]:
        """What `diff` shows: that the rule set which decides them agrees with `old`."""


def load_group(name: str) -> Group:
    return cast(Group, import_module(f"xeprove.properties.{name}.theorems"))


def hooks_of(group: str, theorem: Theorem) -> tuple[str, ...]:
    """The hooks that a theorem may call. It can narrow those of its group with an attribute `hooks`."""
    own = getattr(theorem, "hooks", None) or hooks_about(group)
    return (*hooks_about("layout"), *own) if group == "relations" else tuple(own)
