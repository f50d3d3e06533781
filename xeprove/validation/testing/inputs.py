"""Chooses the inputs of concrete runs."""

from collections.abc import Iterator
from typing import NamedTuple

from xeprove import time_limits
from xeprove.semantics.concrete import FULL_WIDTH, SPECIAL, Inputs
from xeprove.semantics.definitions import is_opaque
from xeprove.semantics.dialects.gpu import SUBGROUP_COUNT
from xeprove.semantics.memory import Buffer
from xeprove.smt.logic import Bool, all_of, within
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import Term
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import UnprovedError

# The seed, the value of every scalar, and the number of subgroups if nothing fixes it.
_WITH_SCALARS = ((0, 0, 1), (1, 1, 2), (2, 2, 4), (0, 3, 2), (1, 64, 1), (0, 11, 4), (2, 32, 2), (2, -1, 1))
_WITHOUT_SCALARS = ((0, 0, 1), (1, 0, 1), (2, 0, 1))
_EXTREME = ((1, -(2**63), 2), (1, 2**63 - 1, 2))
_RANGES = ((0, 4), (0, 130), (-4100, 4100), (-(2**64), 2**64))


class Attempt(NamedTuple):
    inputs: Inputs
    subgroups: int
    # A cell to compare first.
    hint: tuple[Buffer, int] | None = None


def pointers(pair: Pair) -> dict[str, int]:
    """An address for each integer argument that is used as one: well aligned, and far from the others."""
    buffers = (buffer for buffer in pair.source.memory.pointees.values() if buffer.view is None)
    return {each.name: (each.number + 1) << (40 if each.bits == 64 else 17) for each in buffers}


def _launched(pair: Pair, subgroups: int) -> tuple[dict[str, int], int]:
    if not pair.launch.is_open:
        return pointers(pair), pair.launch.subgroups
    return {**pointers(pair), SUBGROUP_COUNT: subgroups}, subgroups


def usual_attempts(pair: Pair) -> Iterator[Attempt]:
    function = pair.source.function
    has_scalars = (
        (pair.launch.is_open and pair.target.per_subgroup)
        or any(value.type.kind in ("int", "index") for value in function.body.arguments)
        or pair.has("gpu.block_id", "gpu.global_id", "gpu.num_subgroups", "gpu.block_dim")
        or any(is_opaque(op) for op in function.walk())
    )
    usual = _WITH_SCALARS if has_scalars else _WITHOUT_SCALARS
    ends = ((FULL_WIDTH, 1, 1), (SPECIAL, 1, 1), *(_EXTREME if has_scalars else ()))
    for position, (seed, scalar, subgroups) in enumerate((*usual, *ends)):
        parameters, subgroups = _launched(pair, subgroups)
        yield Attempt(Inputs(seed, scalar, parameters), subgroups)
        if position == 1 and has_scalars:
            yield from (
                Attempt(Inputs(seed, 2, each | parameters), subgroups) for each in _unequal_scalars(pair)
            )


def _unequal_scalars(pair: Pair) -> list[dict[str, int]]:
    """Settings that tell scalars apart. Block ids stay low, so that their tiles are within the buffers."""
    arguments = zip(pair.source.names, pair.source.function.body.arguments)
    names = [name for name, value in arguments if value.type.kind in ("int", "index")]
    axes = [f"block_id.{axis}" for axis in "xyz"] if pair.has("gpu.block_id", "gpu.global_id") else []
    if not axes and len(names) < 2:
        return []
    return [
        {**dict(zip(axes, ids)), **{name: first + n * step % 5 for n, name in enumerate(names)}}
        for ids, first, step in (((1, 0, 0), 2, 1), ((0, 1, 0), 3, 4))
    ]


def hinted_attempts(pair: Pair, prover: Prover, error: UnprovedError) -> Iterator[Attempt]:
    """Inputs from a model of the step that failed, as small as they can be.

    Strides and addresses first keep their usual values, under which rows and buffers do not overlap.
    """
    failure, fixed = error.failure, pointers(pair)
    free = [term for term in variables(failure) if _is_input(term) and term.data[0] not in fixed]
    placing = {term for term in free if any(part in term.data[0] for part in (".stride", ".address"))}
    scalars = [term for term in free if term not in placing]
    counters = [term for term in variables(failure) if "iteration " in term.data[0]]
    model = _small_model(
        prover, failure, scalars, [*counters, *variables(pair.any_thread.subgroup)], pair.launch.is_open
    )
    if model is None:
        return
    count = max(
        [
            model[pair.any_thread.subgroup] + 1,
            *(n for t, n in model.values.items() if t.data[0] == SUBGROUP_COUNT),
        ]
    )
    launch, subgroups = _launched(pair, count)
    hint = (error.cell[0], model[error.cell[1]]) if error.cell else None
    cells = {
        (name, at[0] // (high - low).bit_length()): value
        for ((name, low, high), at), value in model.tables.items()
        if name.startswith("%") and " " not in name and len(at) == 1
    }
    parameters = {**{term.data[0]: model[term] for term in scalars}, **launch}
    for seed in (0, 1):
        yield Attempt(Inputs(seed, 0, parameters, cells), subgroups, hint)
    if placing and (model := _small_model(prover, failure, [*scalars, *placing], counters, False)):
        yield Attempt(
            Inputs(1, 0, {**{term.data[0]: model[term] for term in free}, **launch}, cells), subgroups
        )


def _small_model(
    prover: Prover, failure: Bool, scalars: list[Term], counters: list[Term], is_open: bool
) -> Model | None:
    bounded = [each for each in counters if is_open or not each.data[0].startswith("subgroup")]
    for low, high in _RANGES:
        small = all_of(
            [
                *(within(each, low, high) for each in scalars if each.range[0] < high),
                *(within(each, 0, min(high, 130)) for each in bounded),
            ]
        )
        if isinstance(answer := prover.solve(failure, small, limit=time_limits.SIDE_QUERY), Sat):
            return answer.model
    return None


def _is_input(term: Term) -> bool:
    return str(term.data[0]).startswith(("%", "block_", "grid_"))
