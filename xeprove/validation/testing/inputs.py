"""Chooses the inputs of concrete runs, and makes a finding of the first difference."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.concrete import Inputs
from xeprove.semantics.effects import Buffer
from xeprove.semantics.values import UnsupportedError
from xeprove.smt.logic import all_of, within
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import Term
from xeprove.validation.pair import PROPERTY, Pair
from xeprove.validation.proof.equality import any_who
from xeprove.validation.proof.obligations import UnprovedError
from xeprove.validation.testing.differential import Comparison, first_difference, trials
from xeprove.validation.testing.explain import describe

# Steps of evaluation for one run, and seconds for one search for inputs.
_WORK = 400_000
_SEARCH_LIMIT = 1.0


class Attempt(NamedTuple):
    inputs: Inputs
    # The subgroup to run when their number is open, and a cell to compare first.
    subgroup: int = 0
    hint: tuple[Buffer, int] | None = None


def refute(pair: Pair, prover: Prover, attempts: Iterable[Attempt]) -> Finding | None:
    for inputs, subgroup, hint in attempts:
        for trial in trials(pair, inputs, subgroup):
            # These inputs may take an op outside its model, for example to a misaligned address.
            with suppress(UnsupportedError):
                found = first_difference(pair, trial, prover, _WORK, hint)
                if found and _in_any_dealing(found[0], prover):
                    message, example = describe(*found, prover)
                    run = found[0]
                    relied_on = {**run.before.assumptions, **run.after.assumptions}
                    method = "a concrete run of both programs"
                    return Finding(
                        PROPERTY, Verdict.REFUTED, message, example, method, assumptions=tuple(relied_on)
                    )
    return None


def _in_any_dealing(run: Comparison, prover: Prover) -> bool:
    """The vector dialect deals a warp region's values in blocks. A difference must show that way too."""
    if not run.before.readings + run.after.readings:
        return True
    before, after = (replace(each, deals_blocks=True) for each in (run.pair.before, run.pair.after))
    return (
        first_difference(replace(run.pair, before=before, after=after), run.trial, prover, _WORK) is not None
    )


def usual_attempts(pair: Pair) -> Iterator[Attempt]:
    function = pair.before.function
    has_scalars = (
        pair.is_open
        or any(value.type.kind in ("int", "index") for value in function.body.arguments)
        or any(op.name == "gpu.block_id" for op in function.walk())
    )
    for seed, scalar in (
        [(0, 0), (1, 1), (2, 2), (0, 3), (1, 64), (0, 11)] if has_scalars else [(0, 0), (1, 0), (2, 0)]
    ):
        yield Attempt(Inputs(seed, scalar), min(scalar, 3))


def hinted_attempts(pair: Pair, prover: Prover, error: UnprovedError) -> Iterator[Attempt]:
    """Inputs from a model of the step that failed, as small as they can be."""
    scalars = [term for term in variables(error.failure) if _is_free_input(term)]
    for low, high in ((0, 4), (0, 130), (-4100, 4100), (-(2**64), 2**64)):
        small = all_of(within(each, low, high) for each in scalars)
        if isinstance(answer := prover.solve(error.failure, small, limit=_SEARCH_LIMIT), Sat):
            model = answer.model
            hint = (error.cell[0], model[error.cell[1]]) if error.cell else None
            for seed in (0, 1):
                yield Attempt(_inputs_of(model, seed), model[any_who(pair).subgroup], hint)
            return


def _is_free_input(term: Term) -> bool:
    """Strides and addresses keep their usual values, under which rows and buffers do not overlap."""
    name: str = term.data[0]
    return name.startswith(("%", "block_", "grid_")) and not any(
        part in name for part in (".stride", ".address")
    )


def _inputs_of(model: Model, seed: int) -> Inputs:
    parameters = {term.data[0]: value for term, value in model.values.items() if _is_free_input(term)}
    cells = {
        (name, at[0]): value
        for ((name, *_), at), value in model.tables.items()
        if name.startswith("%") and " " not in name
    }
    return Inputs(seed, 0, parameters, cells)
