"""Counts what came of the kernels, for each pass, op and feature."""

import re
from collections import Counter
from dataclasses import dataclass, field

from xeprove.fuzz.trial import KernelTrial
from xeprove.results.verdict import Verdict

COLUMNS = ("tried", "proved", "refuted", "undecided", "refused", "crashed")
ALL = ("passes", "all")

_COLUMN_OF = {
    Verdict.PROVED: "proved",
    Verdict.REFUTED: "refuted",
    Verdict.COMPILER_REFUSED: "refused",
    Verdict.COMPILER_CRASHED: "crashed",
}
# These dialects have one row each.
_MANY_OPS = re.compile(r"^(math|index|affine|arith(?!\.constant))\..*")


@dataclass
class KernelTally:
    # By section and row, and then by column.
    counts: Counter[tuple[tuple[str, str], str]] = field(default_factory=Counter)
    # Why kernels are undecided.
    reasons: Counter[str] = field(default_factory=Counter)
    # By column, the kernels on which the older compiler does no better.
    old: Counter[str] = field(default_factory=Counter)

    def add(self, trial: KernelTrial) -> None:
        kernel = trial.kernel
        column = _COLUMN_OF.get(trial.result.verdict, "undecided") if trial.result else "refused"
        passes = [each.partition("=")[0].removeprefix("xegpu-") for each in kernel.recipe.passes]
        if kernel.recipe.scenario.is_pipeline:
            passes = [kernel.recipe.scenario.name.lower().replace("_", " ")]
        rows = {ALL, ("passes", " + ".join(passes))}
        rows |= {("ops", _MANY_OPS.sub(r"\1.*", op)) for op in kernel.ops}
        rows |= {
            ("features", each)
            for each in kernel.features | ({"invalid input"} if kernel.violations else set())
        }
        self.counts.update((row, each) for row in rows for each in ("tried", column))
        if trial.is_old:
            self.old[column] += 1
        if trial.result and column == "undecided":
            self.reasons[re.sub(r",? \(?line \d+.*", "", trial.result.message)] += 1

    def total(self, column: str) -> int:
        return self.counts[ALL, column]

    def table(self) -> str:
        """The totals come last."""
        rows = sorted({row for row, _ in self.counts}, key=lambda row: (row == ALL, row[1]))
        width = max((len(name) for _, name in rows), default=0) + 2
        lines = []
        for section in ("ops", "features", "passes"):
            lines.append(f"{section:{width}}" + "".join(f"{column:>10}" for column in COLUMNS))
            lines += [
                f"{'  ' + row[1]:{width}}" + "".join(f"{self.counts[row, column]:>10}" for column in COLUMNS)
                for row in rows
                if row[0] == section
            ]
        return "\n".join(lines)
