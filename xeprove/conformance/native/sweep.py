"""The inputs of a sweep, in batches that are made and tried in any process."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from xeprove.conformance.native import sizes
from xeprove.conformance.native.bench import MATCHES, Bench
from xeprove.conformance.native.forms import (
    LAYOUT,
    MAX_RANK,
    RELATIONS,
    forms_about,
    random_form,
    small_forms,
    small_layouts,
)
from xeprove.conformance.native.paths import solved_inputs
from xeprove.conformance.native.sizes import Input, all_small, random_input
from xeprove.conformance.native.tally import Tally
from xeprove.properties.layout.structures import LEVELS
from xeprove.properties.relations.questions import Question
from xeprove.runner.tasks import Task
from xeprove.smt.solver import Prover

# For layouts of one level, by rank: the largest size and the largest extent up to which all are tried.
_SMALL = {1: (4, 12), 2: (2, 4)}
_BATCH, _PER_FORM, _PER_SMALL_FORM = 2500, 10, 6

BOUNDS = {
    "max_rank": MAX_RANK,
    "sizes": "below 2^31",
    "small": "every layout of subgroups or of lanes with "
    + ", or ".join(f"rank {rank}, sizes to {size} and extents to {end}" for rank, (size, end) in _SMALL.items()),
}


def _drawn(random: Random, form: Question, count: int, scales: Sequence[Sequence[int]]) -> list[Input]:
    made = (random_input(random, form, random.choice(scales)) for _ in range(count))
    return [each for each in made if each.is_in_scope]


@dataclass(frozen=True)
class _AllSmall:
    bench: Bench

    def __call__(self, prover: Prover) -> Tally:
        forms = (form for levels in LEVELS[:2] for each in small_layouts(levels) for form in forms_about(LAYOUT, each))
        return self.bench.tally([each for form in forms for each in all_small(form, *_SMALL[form.layout.rank])])


@dataclass(frozen=True)
class _SmallForms:
    """Small sizes for each small form of one hook's questions, and then sizes that Z3 picks."""

    bench: Bench
    hook: str

    def __call__(self, prover: Prover) -> Tally:
        random, drawn, solved = Random(self.hook), [], []
        for form in small_forms(self.hook):
            drawn += (inputs := _drawn(random, form, _PER_SMALL_FORM, [sizes.SMALL]))
            if is_solved_for(form):
                solved += solved_inputs(prover, self.bench.rules, form, inputs)
        tally = self.bench.tally(drawn)
        # These inputs come of the rules, on which the verdicts of the properties must not depend.
        tally.merge(self.bench.tally(solved, only=MATCHES))
        return tally


def is_solved_for(form: Question) -> bool:
    layouts = [each for each in (form.layout, form.other) if each]
    return all(not each.order and not each.slices and each.rank <= 2 for each in layouts)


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


def batches(bench: Bench, count: int, seed: int) -> Iterator[Task[Tally]]:
    """The small inputs and those of Z3, which are always the same, and `count` random ones."""
    yield _AllSmall(bench)
    yield from (_SmallForms(bench, hook) for hook in (LAYOUT, *RELATIONS))
    for start in range(0, count, _BATCH):
        yield _Random(bench, f"{seed}.{start}", min(_BATCH, count - start))
