"""Verdicts, and the report that gathers them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum, StrEnum
from typing import Any

from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError, InternalError


class Verdict(StrEnum):
    PROVED = "proved"
    # No difference showed on the inputs that were tried. This passes, but is no proof.
    TESTED = "tested"
    REFUTED = "refuted"
    # The solver gave up.
    UNKNOWN = "unknown"
    # Something has no model.
    UNSUPPORTED = "unsupported"
    # The assumptions admit nothing.
    VACUOUS = "vacuous"
    COMPILER_REFUSED = "compiler-refused"
    COMPILER_CRASHED = "compiler-crashed"


PASSING = (Verdict.PROVED, Verdict.TESTED)

# In place of a file, for the results about a compiler's own functions.
LIBRARY = "<library>"

# A result has got worse when its severity has risen.
SEVERITY = {
    Verdict.PROVED: 0,
    Verdict.TESTED: 0,
    Verdict.VACUOUS: 1,
    Verdict.UNKNOWN: 1,
    Verdict.UNSUPPORTED: 1,
    Verdict.COMPILER_REFUSED: 2,
    Verdict.COMPILER_CRASHED: 3,
    Verdict.REFUTED: 4,
}


class Exit(IntEnum):
    OK = 0
    REFUTED = 1
    UNUSABLE = 2
    NOT_PROVED = 3
    INTERNAL = 4


@dataclass(frozen=True)
class PassResult:
    """What came of one pass in a sequence, for one function."""

    name: str
    verdict: Verdict
    changed: bool
    seconds: float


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
    # From `validate`: each pass that was run, in order.
    passes: tuple[PassResult, ...] = ()
    # What the user should know, although it changes no verdict.
    warnings: tuple[str, ...] = ()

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
    # With `--against`: the verdict under the older compiler, if that has one.
    previous: Verdict | None = None

    @property
    def exit_code(self) -> Exit:
        if self.verdict is self.expected or (self.expected is None and self.verdict in PASSING):
            return Exit.OK
        if self.previous and SEVERITY[self.verdict] <= SEVERITY[self.previous]:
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

    def against(self, older: "Report") -> "Report":
        """This report, in which only what has got worse since the older one fails."""
        before: dict[tuple[str, int, str, str], list[Verdict]] = {}
        for old in older.results:
            before.setdefault((old.file, old.line, old.check, old.property), []).append(old.verdict)
        results = []
        for new in self.results:
            verdicts = before.get((new.file, new.line, new.check, new.property))
            results.append(replace(new, previous=verdicts.pop(0)) if verdicts else new)
        tools = {f"previous {name}": version for name, version in older.tools.items()}
        return replace(self, results=tuple(results), tools={**self.tools, **tools})

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.results + other.results,
            self.errors + other.errors,
            self.notes + other.notes,
            {**self.tools, **other.tools},
        )
