"""The inputs of a sweep, in batches that are made and tried in any process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from xeprove.conformance.native import sizes
from xeprove.conformance.native.forms import (
    LAYOUT,
    MAX_RANK,
    PREDICATES,
    RELATIONS,
    random_form,
    sliced_forms,
    small_forms,
)
from xeprove.conformance.native.harness import Harness
from xeprove.conformance.native.paths import path_inputs
from xeprove.conformance.native.predictions import hooks_behind
from xeprove.conformance.native.sizes import Input, all_small, random_input, unknowns_of
from xeprove.conformance.native.tally import MATCHES, Tally
from xeprove.properties.relations.questions import TRANSFORMS, Question
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import load_rules
from xeprove.smt.solver import Prover

# For layouts of one level, by rank: the largest size and the largest extent up to which all are tried.
_SMALL = {1: (4, 12), 2: (2, 4)}
# For a relation, by the rank of its other shape: the largest extent.
_SMALL_EXTENTS = {1: 6, 2: 6, 3: 4}
_BATCH, _PER_FORM, _PER_SMALL_FORM = 5000, 16, 4
_RENUMBER_SLICES = (LAYOUT, "transpose_dims", "drop_dims", "collapse_dims", "expand_dim", "infer_bitcast")

BOUNDS = {"max_rank": MAX_RANK, "sizes": "below 2^31"}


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
    if form.hook != LAYOUT:
        extent = min(extent, _SMALL_EXTENTS[len(form.other_shape)])
    return all_small(form, size, extent)


def small_inputs(hooks: Iterable[str]) -> list[Input]:
    random = Random(0)
    forms = (
        form
        for hook in hooks
        for form in small_forms(hook) + (sliced_forms(hook) if hook in _RENUMBER_SLICES else [])
    )
    return [each for form in forms for each in _small_inputs(random, form)]


def random_inputs(seed: str, count: int) -> list[Input]:
    random, inputs = Random(seed), list[Input]()
    while len(inputs) < count:
        inputs += _drawn(random, random_form(random), _PER_FORM, [sizes.SMALL, sizes.MEDIUM, sizes.LARGE])
    return inputs[:count]


def random_batches(count: int, seed: int) -> list[tuple[str, int]]:
    """The seed and the size of each."""
    return [(f"{seed}.{start}", min(_BATCH, count - start)) for start in range(0, count, _BATCH)]


def solved_inputs(prover: Prover, rules: RuleSet, shipped: RuleSet, hook: str) -> list[Input]:
    """A hook that differs from the shipped one is searched on slices, orders and higher ranks as well."""
    used = hooks_behind(hook)
    is_edited = rules.fingerprint(*used) != shipped.fingerprint(*used)

    def is_searched(form: Question) -> bool:
        has_only_subgroups = not (form.layout.inst_data or form.layout.lane_layout)
        if hook == "infer_shape_cast":
            # Its paths are many, and those that depend on the levels are the paths of `expand_dim`.
            return has_only_subgroups and (_is_plain(form) or (is_edited and not form.layout.order))
        if is_edited:
            return _is_plain(form) or has_only_subgroups or hook == LAYOUT
        return _is_plain(form) and (has_only_subgroups or hook == LAYOUT or form.layout.rank == 1)

    return path_inputs(prover, rules, filter(is_searched, small_forms(hook)))


@dataclass(frozen=True)
class _Small:
    harness: Harness
    hooks: tuple[str, ...]

    def __call__(self, prover: Prover) -> Tally:
        return self.harness.tally(small_inputs(self.hooks))


@dataclass(frozen=True)
class _Solved:
    """These inputs come of the rules, so the properties are not judged on them."""

    harness: Harness

    def __call__(self, prover: Prover) -> Tally:
        rules, shipped = self.harness.rules, load_rules(self.harness.libraries.new.tool.release.rules)
        inputs = [
            each for hook in (LAYOUT, *RELATIONS) for each in solved_inputs(prover, rules, shipped, hook)
        ]
        return self.harness.tally(inputs, only=MATCHES)


@dataclass(frozen=True)
class _Random:
    harness: Harness
    seed: str
    count: int

    def __call__(self, prover: Prover) -> Tally:
        return self.harness.tally(random_inputs(self.seed, self.count))


def batches(harness: Harness, count: int, seed: int) -> Iterator[Callable[[Prover], Tally]]:
    """The small inputs and those of Z3, which do not depend on the seed, and `count` random ones."""
    yield _Solved(harness)
    yield from (_Small(harness, each) for each in ((LAYOUT, *PREDICATES), TRANSFORMS))
    yield from (_Random(harness, *each) for each in random_batches(count, seed))
