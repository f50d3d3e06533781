"""Verdicts, and the report that gathers them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum, StrEnum
from typing import Any

from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError, InternalError


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    # The solver gave up.
    UNKNOWN = "unknown"
    # Something has no model.
    UNSUPPORTED = "unsupported"
    # The assumptions admit nothing.
    VACUOUS = "vacuous"
    COMPILER_REFUSED = "compiler-refused"
    COMPILER_CRASHED = "compiler-crashed"


class Exit(IntEnum):
    OK = 0
    REFUTED = 1
    UNUSABLE = 2
    NOT_PROVED = 3
    INTERNAL = 4


@dataclass(frozen=True)
class Finding:
    """The verdict on one property, with its evidence."""

    property: str
    verdict: Verdict
    message: str
    counterexample: Counterexample | None = None
    # How the verdict was reached, and so what it rests on.
    method: str = ""
    # What the verdict ranges over, as JSON values: ranks, ids, the rule set, the compiler.
    scope: Mapping[str, Any] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    seconds: float = 0.0

    def __post_init__(self) -> None:
        if self.verdict is Verdict.REFUTED and self.counterexample is None:
            raise InternalError(f"{self.property} is refuted with no counterexample")

    def at(self, check: str, file: str, line: int, expected: Verdict | None = None) -> "Result":
        values = {entry.name: getattr(self, entry.name) for entry in fields(Finding)}
        return Result(**values, check=check, file=file, line=line, expected=expected)


@dataclass(frozen=True, kw_only=True)
class Result(Finding):
    """A finding about a named check at a place in the user's files."""

    check: str
    file: str
    line: int
    # The verdict that `expect:` or a baseline names. None means that it must be proved.
    expected: Verdict | None = None

    @property
    def exit_code(self) -> Exit:
        if self.verdict is (self.expected or Verdict.PROVED):
            return Exit.OK
        if self.expected or self.verdict in (Verdict.REFUTED, Verdict.COMPILER_CRASHED):
            return Exit.REFUTED
        return Exit.NOT_PROVED


@dataclass(frozen=True)
class Report:
    """All that a run found."""

    results: tuple[Result, ...] = ()
    # Inputs that could not be used. They do not hide the results of the others.
    errors: tuple[InputError, ...] = ()
    # Remarks that change no verdict.
    notes: tuple[str, ...] = ()
    # The versions of outside programs that took part, by name.
    tools: Mapping[str, str] = field(default_factory=dict)

    @property
    def exit_code(self) -> Exit:
        if self.errors or not self.results:
            return Exit.UNUSABLE
        codes = {result.exit_code for result in self.results}
        return next((code for code in (Exit.REFUTED, Exit.NOT_PROVED) if code in codes), Exit.OK)

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.results + other.results,
            self.errors + other.errors,
            self.notes + other.notes,
            {**self.tools, **other.tools},
        )
