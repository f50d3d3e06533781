"""The inputs of a sweep, in batches that are made and tried in any process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from xeprove.conformance.native import sizes
from xeprove.conformance.native.bench import Bench
from xeprove.conformance.native.forms import (
    LAYOUT,
    MAX_RANK,
    PREDICATES,
    RELATIONS,
    random_form,
    small_forms,
)
from xeprove.conformance.native.paths import path_inputs
from xeprove.conformance.native.sizes import Input, all_small, random_input, unknowns_of
from xeprove.conformance.native.tally import MATCHES, Tally
from xeprove.properties.relations.questions import TRANSFORMS, Question
from xeprove.smt.solver import Prover

# For layouts of one level, by rank: the largest size and the largest extent up to which all are tried.
_SMALL = {1: (4, 12), 2: (2, 4)}
_SMALL_EXTENT = 6
_BATCH, _PER_FORM, _PER_SMALL_FORM = 5000, 12, 4

BOUNDS = {
    "max_rank": MAX_RANK,
    "sizes": "below 2^31",
    "small": "every layout of subgroups or of lanes with "
    + ", or ".join(
        f"rank {rank}, sizes to {size} and extents to {end}" for rank, (size, end) in _SMALL.items()
    ),
}


def _drawn(random: Random, form: Question, count: int, scales: Sequence[Sequence[int]]) -> list[Input]:
    made = (random_input(random, form, random.choice(scales)) for _ in range(count))
    return [each for each in made if each.is_in_scope]


def _is_plain(form: Question) -> bool:
    is_small = len(form.other_shape) < MAX_RANK
    return is_small and all(not each.order and not each.slices and each.rank <= 2 for each, _ in form.sides)


def _small_inputs(random: Random, form: Question) -> Iterable[Input]:
    """All of them for the simplest forms, and a few for the others."""
    layout, rank = form.layout, form.layout.rank
    has_one_level = len(layout.sizes) == 2 * rank
    if form.hook == LAYOUT:
        is_simple = has_one_level and rank in _SMALL and bool(layout.grid)
    else:
        is_few = len(unknowns_of(form)) <= (5 if rank == 1 else 6)
        is_simple = has_one_level and bool(layout.sg_layout) and _is_plain(form) and is_few
    if not is_simple:
        return _drawn(random, form, _PER_SMALL_FORM, [sizes.SMALL])
    size, extent = _SMALL[rank]
    return all_small(form, size, extent if form.hook == LAYOUT else min(extent, _SMALL_EXTENT))


@dataclass(frozen=True)
class _Small:
    bench: Bench
    hooks: tuple[str, ...]

    def __call__(self, prover: Prover) -> Tally:
        random, forms = Random(0), (form for hook in self.hooks for form in small_forms(hook))
        return self.bench.tally([each for form in forms for each in _small_inputs(random, form)])


@dataclass(frozen=True)
class _Paths:
    """These inputs come of the rules, so the properties are not judged on them."""

    bench: Bench
    hooks: tuple[str, ...]

    def __call__(self, prover: Prover) -> Tally:
        forms = (filter(_is_plain, small_forms(hook)) for hook in self.hooks)
        inputs = [given for each in forms for given in path_inputs(prover, self.bench.rules, each)]
        return self.bench.tally(inputs, only=MATCHES)


@dataclass(frozen=True)
class _Random:
    bench: Bench
    seed: str
    count: int

    def __call__(self, prover: Prover) -> Tally:
        random, inputs = Random(self.seed), list[Input]()
        while len(inputs) < self.count:
            inputs += _drawn(random, random_form(random), _PER_FORM, [sizes.SMALL, sizes.MEDIUM, sizes.LARGE])
        return self.bench.tally(inputs[: self.count])


def batches(bench: Bench, count: int, seed: int) -> Iterator[Callable[[Prover], Tally]]:
    """The small inputs and those of Z3, which are always the same, and `count` random ones."""
    yield from (_Small(bench, each) for each in ((LAYOUT, *PREDICATES), TRANSFORMS))
    yield _Paths(bench, (LAYOUT, *RELATIONS))
    for start in range(0, count, _BATCH):
        yield _Random(bench, f"{seed}.{start}", min(_BATCH, count - start))
