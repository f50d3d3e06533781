"""From two parsed modules to a finding for each function."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from itertools import chain, islice

from xeprove.ir.core import FUNCTIONS, Op, functions
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.interpreter import Machine
from xeprove.semantics.operators import folded_with
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import ExhaustedError, UnsupportedError, Who
from xeprove.smt.logic import and_
from xeprove.smt.solver import Prover
from xeprove.validation.pair import PROPERTY, Options, Pair, make_pair
from xeprove.validation.proof.lockstep import Lockstep
from xeprove.validation.proof.loops import Induction, written
from xeprove.validation.proof.obligations import Judge, UnprovedError
from xeprove.validation.proof.observables import watch_unused_values
from xeprove.validation.proof.structural import are_alike, is_kernel
from xeprove.validation.proof.unrolled import prove_by_cells
from xeprove.validation.steps import NotConstantError
from xeprove.validation.testing.inputs import hinted_attempts, refute, usual_attempts

__all__ = ["PROPERTY", "UNCHANGED", "find_difference", "validate_function", "validate_modules"]

UNCHANGED = "the two programs are the same"

NO_ALIASING = (
    "distinct buffer arguments do not overlap, and no other workgroup writes the cells that this one uses"
)
FLOATS = "a float op gives the same result whenever it has the same operands and flags"
LANES_IN_STEP = "the lanes of a subgroup finish each op before any starts the next"

# Seconds for one query of the first proof. A harder one is put off until the concrete runs are done.
_FIRST_LIMIT = 1.0
# Steps of evaluation for the proof cell by cell.
_CELL_WORK = 1_000_000
_MAX_GUESSES = 8


def validate_modules(
    before: Op,
    after: Op,
    prover: Prover,
    options: Options | Callable[[str], Options] | None = None,
    skipped: Collection[str] = (),
) -> dict[str, Finding]:
    """A finding for each function of `before`, by name. Host code that the pass left alone has none."""
    outputs, findings = functions(after), {}
    for name, function in functions(before).items():
        if name in skipped:
            continue
        if name not in outputs:
            findings[name] = Finding(PROPERTY, Verdict.UNSUPPORTED, "the output has no function of this name")
        elif is_kernel(function) or not are_alike(function, outputs[name], layouts=False, pure_order=False):
            chosen = options(name) if callable(options) else options
            findings[name] = validate_function(function, outputs[name], prover, chosen)
    old, new = ([op for op in module.walk() if op.name == "memref.global"] for module in (before, after))
    if len(new) != len(old) or not all(map(are_alike, old, new)):
        findings["(globals)"] = Finding(
            PROPERTY, Verdict.UNSUPPORTED, "memref.global differs, and has no model"
        )
    return findings


def validate_function(before: Op, after: Op, prover: Prover, options: Options | None = None) -> Finding:
    """Whether `after` does what `before` does, within the prover's timeout."""
    assert before.name in FUNCTIONS

    def decide() -> Finding:
        if are_alike(before, after):
            return Finding(PROPERTY, Verdict.PROVED, "the pass left it unchanged", method=UNCHANGED)
        try:
            pair = make_pair(before, after, options or Options())
            if (
                not pair.splits
                and are_alike(before, after, layouts=False)
                and not _gives_layouts_meaning(pair)
            ):
                return Finding(
                    PROPERTY, Verdict.PROVED, "the pass changed only its layouts", method=UNCHANGED
                )
            return replace(_Decision(pair, prover).finding(), scope=_scope(pair))
        except UnsupportedError as error:
            side = "the input" if error.op in set(before.walk()) else "the output"
            scope = {"op": error.op.name, "line": error.op.line}
            return Finding(
                PROPERTY, Verdict.UNSUPPORTED, f"{error} (line {error.op.line}, in {side})", scope=scope
            )

    return within_budget(PROPERTY, prover, decide)


def find_difference(before: Op, after: Op, prover: Prover, options: Options | None = None) -> Finding | None:
    """A refutation from concrete runs alone, on the usual inputs. None proves nothing.

    Raises UnsupportedError. For a run on chosen inputs, see `comparing.Comparison`.
    """
    pair = _prepared(make_pair(before, after, options or Options()), prover)
    return refute(pair, prover, usual_attempts(pair)) if pair else None


def _gives_layouts_meaning(pair: Pair) -> bool:
    """Layouts are advice, except where they tell which lane holds what in code for single lanes."""
    return any("subgroup_block_io" in op.attributes or "warp_size" in op.attributes for op in pair.ops())


def _scope(pair: Pair) -> dict[str, object]:
    subgroups = f"up to {pair.after.subgroups}" if pair.is_open else pair.after.subgroups
    return {"subgroups": subgroups, "lanes": pair.after.lanes if pair.after.per_lane else 1}


def _prepared(pair: Pair, prover: Prover) -> Pair | None:
    """The pair with what is to be compared, or None if there is nothing. Raises UnsupportedError."""
    world = Symbolic(pair.folded, prover.tick, compact=True)
    runs = [Induction(world, program, Who(0, 0)) for program in (pair.before, pair.after)]
    for buffer, (kind, op) in runs[1].element_types.items():
        if (old := runs[0].element_types.get(buffer, (kind, op))[0]) != kind:
            raise UnsupportedError(op, f"takes {buffer.name} as {kind}, and the input as {old}")
    if runs[0].returned or any(written(run.effects) for run in runs):
        return pair
    return watch_unused_values(pair)


class _Decision:
    """A quick proof first; then concrete runs; then the slower proofs."""

    def __init__(self, pair: Pair, prover: Prover) -> None:
        self.pair = pair
        self.prover = prover
        self.answers = prover.answers
        self.bad_guesses: frozenset[Hashable] = frozenset()
        self.errors: list[UnprovedError] = []
        self.guesses: list[UnsupportedError] = []

    def finding(self) -> Finding:
        pair = _prepared(self.pair, self.prover)
        if pair is None:
            return Finding(
                PROPERTY,
                Verdict.VACUOUS,
                "it stores and returns nothing, and its values are not in the output",
            )
        self.pair = pair
        compact = _folds(pair.before.function) == _folds(pair.after.function) != set()
        judge, usual = Judge(self.prover, _FIRST_LIMIT), usual_attempts(pair)
        found = self._in_lockstep(judge, compact) or refute(
            pair,
            self.prover,
            chain(islice(usual, 2), hinted_attempts(pair, self.prover, self.errors[-1]), usual),
        )
        patient = Judge(self.prover, self.prover.timeout / 4)
        if not found and (compact or judge.gave_up or self.bad_guesses):
            for _ in range(_MAX_GUESSES):
                known = self.bad_guesses
                if (found := self._in_lockstep(patient, compact=False)) or self.bad_guesses == known:
                    break
        found = (
            found
            or self._by_cells(patient)
            or refute(pair, self.prover, hinted_attempts(pair, self.prover, self.errors[-1]))
        )
        if found:
            return found
        if self.guesses:
            raise self.guesses[0]
        error = self.errors[0]
        cause = "no run shows a difference, but " + (
            "Z3 gave up proving" if patient.gave_up else "there is no proof"
        )
        return Finding(
            PROPERTY, Verdict.UNKNOWN, f"{cause} that {error} ({error.op.name}, line {error.op.line})"
        )

    def _in_lockstep(self, judge: Judge, compact: bool) -> Finding | None:
        proof = Lockstep(
            self.pair, Symbolic(self.pair.folded, self.prover.tick, compact), judge, self.bad_guesses
        )
        self.guesses = [each for run in (proof.before, proof.after) for each in run.guesses + run.readings]
        try:
            has_effects = proof.prove()
        except UnprovedError as error:
            error.failure = and_(error.failure, judge.given)
            self.errors.append(error)
            self.bad_guesses |= frozenset() if compact else error.bad_guesses
            return None
        return self._proved(
            has_effects, (proof.before, proof.after), "in lockstep, for an unknown id, index and iteration"
        )

    def _by_cells(self, judge: Judge) -> Finding | None:
        world = Symbolic(self.pair.folded, self.prover.tick, compact=False)
        world.evaluator.limit = _CELL_WORK
        try:
            return self._proved(
                *prove_by_cells(self.pair, world, judge), "for each id and written cell in turn"
            )
        except UnprovedError as error:
            self.errors.append(error)
        except (NotConstantError, ExhaustedError):
            pass
        return None

    def _proved(self, has_effects: bool, runs: Sequence[Machine], how: str) -> Finding:
        if doubts := [doubt for run in runs for doubt in run.doubts]:
            raise doubts[0]
        if not has_effects:
            return Finding(
                PROPERTY, Verdict.VACUOUS, "no id stores or returns anything, so nothing was compared"
            )
        pair = self.pair
        has_floats = any(
            value.type.scalar.kind == "float"
            for op in pair.ops()
            if op.name.startswith(("arith", "math"))
            for value in op.results
        )
        assumptions = [NO_ALIASING, *[FLOATS] * has_floats, *[LANES_IN_STEP] * pair.after.per_lane]
        assumptions += dict.fromkeys(each for run in runs for each in run.assumptions)
        basis = (
            "Z3 and xeprove's simplifier"
            if self.prover.answers > self.answers
            else "xeprove's simplifier alone"
        )
        if pair.before.watched is None:
            message = "the output stores and returns the same values, for all inputs"
        else:
            message = "it stores nothing, but its unused values and prefetches are cut as their layouts say"
        return Finding(
            PROPERTY, Verdict.PROVED, message, method=f"{how}, by {basis}", assumptions=tuple(assumptions)
        )


def _folds(function: Op) -> set[Hashable]:
    """The sizes of a function's folds. If a pass keeps those, it has not split any."""
    sizes: set[Hashable] = set()
    for op in function.walk():
        if op.name == "xegpu.dpas":
            b = op.operands[1].type.extents
            sizes.add((b[0] * (b[2] if len(b) == 3 else 1),))
        elif folded_with(op):
            shape = op.operands[0].type.extents
            sizes.add(
                tuple(shape[dim] for dim in sorted(op.attributes.get("reduction_dims", (0,) * len(shape))))
            )
        elif op.name == "gpu.shuffle":
            sizes.add(op)
    return sizes
