"""Proves a lowered probe's coordinates equal to a rule set's, or shows where they differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest

from xeprove.conformance.expected import Start, at_id, departs
from xeprove.conformance.lowered import EmittedTile, LoweredProbe
from xeprove.conformance.probes import MASK, STEP, STORE_MATRIX, Case, Probe
from xeprove.properties.layout.hooks import PATH_NAMES
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.obligation import Claim, established
from xeprove.results.counterexample import Counterexample, Trace
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import describe_hazard, trace
from xeprove.smt.logic import and_, eq
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import GaveUp, Prover, Unsat
from xeprove.smt.terms import Int, variable
from xeprove.xegpu.indices import Shape, known
from xeprove.xegpu.layout import shape_text

_SHOWN = 6

ONE_BLOCK = "the pass computes only the first round's start, and moves a lane's whole share as one block"
UNSHIFTED = "{} takes the subgroup's id as it is, and does not subtract the start of sg_id_range"


def property_name(level: str) -> str:
    return f"{level}-coordinates"


def evidence(
    case: Case, probe: Probe, values: Mapping[str, object], notes: list[str], traces: tuple[Trace, ...] = ()
) -> Counterexample:
    given: dict[str, object] = {"layout": str(case.layout), "shape": list(case.shape)}
    given |= {"sg_id_range": list(case.sg_range)} if case.sg_range else {}
    notes = [*notes, *([f"cause: {values['cause']}"] if "cause" in values else [])]
    return Counterexample(
        str(case), {**given, **values}, tuple(notes), traces, reproducers={"mlir": probe.text}
    )


@dataclass(frozen=True)
class CoordinateComparison:
    """One level of one case, lowered, against one path of a rule set."""

    case: Case
    level: DistributionLevel
    lowered: LoweredProbe
    rules: RuleSet
    path: str

    @property
    def _ids(self) -> range:
        return self.lowered.probe.ids

    @property
    def _tile(self) -> Shape:
        return known(self.level.tile)

    def _emitted(self, hardware: Int) -> list[EmittedTile]:
        # A lane has one op for all its tiles. Its slots are those of that block, row-major.
        tiles = self.lowered.tiles(hardware)
        is_lane = self.lowered.probe.op == STORE_MATRIX
        return [piece for tile in tiles for piece in tile.cut(self._tile)] if is_lane else tiles

    def decide(self, prover: Prover) -> Finding:
        # for all h in [first, end):  emitted(h) = rule(h - first), as lists.
        # Each side has its own unknown, so that Z3 sees both, however alike they are spelt.
        name, ids = property_name(self.level.name), self._ids
        hardware, id = variable("hardware id", ids.start, ids.stop - 1), variable("id", 0, len(ids) - 1)
        emitted, asked = self._emitted(hardware), prover.answers
        differs = any(tile.shape != self._tile for tile in emitted) or departs(
            self.rules, self.path, self.level, id, len(ids), [tile.start for tile in emitted]
        )
        answer = prover.smallest(and_(eq(hardware, id + ids.start), differs), [id])
        if isinstance(answer, GaveUp):
            return Finding(name, Verdict.UNKNOWN, f"Z3 gave up: {answer.reason}")
        if not isinstance(answer, Unsat):
            return self._refuted(answer.model[id])
        owner = "each instruction" if self.level.name == "instruction" else f"every {self.level.name}"
        message = f"the compiler gives {owner} the tiles of the {PATH_NAMES[self.path]}, in order"
        return established(Claim(name, message), "Z3" if prover.answers > asked else "evaluation", {})

    def _refuted(self, id: int) -> Finding:
        hardware, path = id + self._ids.start, f"the {PATH_NAMES[self.path]} of {self.rules.name}"
        name, owner = property_name(self.level.name), self.level.owner_name(hardware)
        tiles = self._emitted(hardware)
        emitted = [tile.start for tile in tiles]
        if not all(isinstance(x, int) for start in emitted for x in start):
            return Finding(name, Verdict.UNKNOWN, f"the offsets of {owner} depend on more than its id")
        evaluation, expected = at_id(self.rules, self.path, self.level, id)
        values: dict[str, object] = {"level": self.level.name, "id": hardware, "op": self.lowered.probe.op}
        notes = [f"the compiler's starts: {_spelt(emitted)}"]
        position = next((n for n, (a, b) in enumerate(zip_longest(emitted, expected or ())) if a != b), None)
        if expected is None:
            hazard = next(
                describe_hazard(each, Model()) for each in evaluation.hazards if each.safe is not True
            )
            message = f"the compiler gives {owner} tiles, but {path} is undefined: {hazard}"
        elif odd := next((tile for tile in tiles if tile.shape != self._tile), None):
            message = (
                f"the compiler gives {owner} a tile of {shape_text(odd.shape)}, not {shape_text(self._tile)}"
            )
        elif position is None:
            raise InternalError(f"the counterexample to {name} for {self.case} does not replay")
        else:
            mine, theirs = (list(s[position]) if position < len(s) else None for s in (emitted, expected))
            values |= {"tile": position, "compiler": mine, "rules": theirs}
            message = f"tile {position} of {owner} {_starts(mine)} in the compiler's code, "
            message += f"but {_starts(theirs)} by {path}"
            values |= {"cause": cause} if (cause := self._cause(hardware, emitted, expected)) else {}
        notes += [] if expected is None else [f"the rule's starts: {_spelt(expected)}"]
        if self.level.shape != self.case.shape:
            notes.append(f"positions are within a tile of {shape_text(self.level.shape)}")
        traces = [
            *(
                self.lowered.trace("the compiler's code", tile, hardware)
                for tile in tiles[position or 0 :][:1]
            ),
            trace(self.rules, PATH_NAMES[self.path], evaluation),
        ]
        example = evidence(self.case, self.lowered.probe, values, notes, tuple(t for t in traces if t.steps))
        return Finding(name, Verdict.REFUTED, message, example, "Z3, then replayed on plain integers")

    def _cause(self, hardware: int, emitted: list[Start], expected: list[Start]) -> str:
        """A description of the difference, if one accounts for all of this id's tiles."""
        is_one_block = self.lowered.probe.op == STORE_MATRIX and len(self.lowered.tiles(hardware)) == 1
        if is_one_block and len(emitted) == len(expected) > 1 and emitted[0] == expected[0]:
            return ONE_BLOCK if sorted(emitted) != sorted(expected) else ""
        op = self.lowered.probe.op
        if op in (STEP, MASK) and emitted == at_id(self.rules, self.path, self.level, hardware)[1]:
            return UNSHIFTED.format(op)
        return ""


def _starts(start: list[Int] | None) -> str:
    return "is missing" if start is None else f"starts at {start}"


def _spelt(starts: list[Start]) -> str:
    more = f" and {len(starts) - _SHOWN} more" if len(starts) > _SHOWN else ""
    return (" ".join(str(list(start)) for start in starts[:_SHOWN]) or "none") + more
