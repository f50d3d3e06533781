"""`same-id-count`: grids of different sizes in one kernel lose no element.

The ids past a smaller grid repeat it. That is sound for a shared operand or a prefetch, so a
difference is refuted only where a value passes between two such grids and changes its owners.
"""

from dataclasses import dataclass, replace

from xeprove.properties.kernel.context import Between
from xeprove.properties.kernel.names import SAME_IDS
from xeprove.properties.obligation import Claim, established
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover
from xeprove.smt.terms import product
from xeprove.xegpu.layout import Layout, Sizes, shape_text


def id_count(layout: Layout, level: str) -> int:
    """The number of subgroups or lanes of a layout with known sizes. A slice counts its root's whole grid."""
    count = product((layout.sg_layout if level == "subgroup" else layout.lane_layout) or ())
    assert isinstance(count, int)
    return count


def _counted(count: int, level: str) -> str:
    return f"{count} {level}" if count == 1 else f"{count} {level}s"


@dataclass(frozen=True)
class GridChange:
    """A value that is made on a grid of one size and used on a grid of another."""

    owners: Between
    producer_ids: int
    consumer_ids: int


@dataclass(frozen=True)
class IdCounts:
    """The subgroups, or the lanes, of a whole kernel."""

    # "subgroup" or "lane".
    level: str
    # Ascending.
    counts: tuple[int, ...]
    changes: tuple[GridChange, ...]

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        scope = {"ids": {self.level: self.counts[-1]}}
        unproved = [
            (change, finding)
            for change in self.changes
            for finding in change.owners.decide(rules, prover)
            if finding.verdict is not Verdict.PROVED
        ]
        if unproved:
            change, finding = min(unproved, key=lambda each: each[1].verdict is not Verdict.REFUTED)
            return [replace(self._reworded(change, finding), property=SAME_IDS, scope=scope)]
        message = f"every layout has {_counted(self.counts[-1], self.level)}"
        if len(self.counts) > 1:
            smaller = " or ".join(map(str, self.counts[:-1]))
            message = (
                f"the {_counted(self.counts[-1], self.level)} repeat each grid of {smaller}, "
                "and no value changes its owners between grids of different sizes without a conversion"
            )
        return [established(Claim(SAME_IDS, message), "evaluation", scope)]

    def _reworded(self, change: GridChange, finding: Finding) -> Finding:
        example = finding.counterexample
        if example is None:
            return finding
        message = (
            f"a value laid out on {_counted(change.producer_ids, self.level)} "
            f"is used by {change.consumer_ids}: {finding.message}"
        )
        values = {**example.values, "ids": change.producer_ids, "expected_ids": change.consumer_ids}
        # The finding on `same-owners` has the arithmetic and the maps.
        return replace(finding, message=message, counterexample=Counterexample(example.subject, values))


@dataclass(frozen=True)
class IdRange:
    """Layouts under an `sg_id_range`. Workgroup distribution demands that each has just that many ids."""

    sg_range: tuple[int, int]
    # Each with its shape.
    layouts: tuple[tuple[Layout, Sizes], ...]

    def fits(self, layout: Layout) -> bool:
        return id_count(layout, "subgroup") == self.sg_range[1] - self.sg_range[0]

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        expected, bounds = self.sg_range[1] - self.sg_range[0], list(self.sg_range)
        scope = {"ids": {"subgroup": expected}}
        for layout, shape in self.layouts:
            if not self.fits(layout):
                count = id_count(layout, "subgroup")
                values = {"layout": str(layout), "shape": list(shape), "level": "subgroup", "ids": count}
                values |= {"expected_ids": expected, "sg_id_range": bounds}
                message = (
                    f"this layout has {_counted(count, 'subgroup')}, but sg_id_range {bounds} has {expected}"
                )
                example = Counterexample(f"{layout} on {shape_text(shape)}", values)
                return [Finding(SAME_IDS, Verdict.REFUTED, message, example, "evaluation", scope)]
        message = f"every layout has {_counted(expected, 'subgroup')}"
        return [established(Claim(SAME_IDS, message), "evaluation", scope)]
