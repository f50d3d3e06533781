"""The passes of one result, and the table by pass of a whole run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from xeprove.report.phrases import UNCHANGED
from xeprove.results.verdict import PassResult, Result, Verdict

# These columns are always there. The other verdicts get one if some pass has them.
_COLUMNS = (Verdict.PROVED, UNCHANGED, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.UNSUPPORTED)
_MAX_REASONS = 3
# Without these, one cause reads the same in every function.
_PARTICULARS = re.compile(r" \([^()]*\bline \d+[^()]*\)|,? (?:at |on )?line \d+")


@dataclass
class PassTally:
    """What came of every run of one pass."""

    counts: Counter[str] = field(default_factory=Counter)
    reasons: Counter[tuple[Verdict, str]] = field(default_factory=Counter)

    def commonest_reasons(self) -> list[tuple[int, Verdict, str]]:
        return [(count, *reason) for reason, count in self.reasons.most_common(_MAX_REASONS)]


def status(step: PassResult) -> str:
    return UNCHANGED if step.verdict is Verdict.PROVED and not step.changed else step.verdict


def decisive(result: Result) -> int | None:
    """The position of the first pass with the result's own verdict, unless that is `proved`."""
    if result.verdict is Verdict.PROVED:
        return None
    return next((n for n, step in enumerate(result.passes) if step.verdict is result.verdict), None)


def in_brief(result: Result) -> str:
    return ", ".join(f"{step.name} ({status(step)})" for step in result.passes)


def by_pass(results: Sequence[Result]) -> dict[str, PassTally]:
    """By name without options, in the order of first use. Empty unless several results have passes."""
    validated = [result for result in results if result.passes]
    table: dict[str, PassTally] = {}
    for result in validated if len(validated) > 1 else ():
        blamed = decisive(result)
        for position, step in enumerate(result.passes):
            tally = table.setdefault(_bare(step.name), PassTally())
            tally.counts[status(step)] += 1
            # The message of a refutation names a cell, which no other function shares.
            if position == blamed and result.verdict is not Verdict.REFUTED:
                tally.reasons[result.verdict, _reason(result.message, step.name)] += 1
    return table


def columns(table: dict[str, PassTally]) -> list[str]:
    used = (verdict for verdict in Verdict if any(tally.counts[verdict] for tally in table.values()))
    return list(dict.fromkeys([*_COLUMNS, *used]))


def heading(column: str) -> str:
    return column.removeprefix("compiler-")


def _bare(name: str) -> str:
    return re.split("[={]", name)[0]


def _reason(message: str, name: str) -> str:
    return _PARTICULARS.sub("", message.partition("\n")[0].removeprefix(f"{name}: "))
