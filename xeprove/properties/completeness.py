"""What a rule set refuses needlessly. That is never a failure, so it is reported in a note."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

from xeprove import time_limits
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.soundness import (
    CompletenessClaim,
    LayoutOnShape,
    NoneRefused,
    forms_of_rank,
    refused_sound_layout,
)
from xeprove.properties.relations import instances
from xeprove.properties.relations.answers import BY_ELEMENTS, answers, ask
from xeprove.properties.relations.equivalent import EquivalentSubject
from xeprove.properties.relations.questions import questions_about
from xeprove.results.errors import InputError
from xeprove.results.verdict import Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import hooks_about
from xeprove.smt.rewrite import Model
from xeprove.smt.search import ascending
from xeprove.smt.solver import OutOfTimeError, Prover
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import shape_text

_PREDICATES = ("compatible", "compared_ids")
HOOKS = {
    "layout": tuple(hooks_about("layout")),
    "relations": (*hooks_about("layout"), *_PREDICATES, BY_ELEMENTS),
}

# The search for a pair takes layouts of one level up to this rank, and this many instances of each form.
_PAIR_RANK, _OF_EACH_FORM = 2, 120


class CompletenessNote(NamedTuple):
    text: str
    # False if the search was left undecided, so that another run, or a less busy machine, may say more.
    is_final: bool = True


def note(group: str, rules: RuleSet, max_rank: int, prover: Prover) -> CompletenessNote:
    describe = _of_accepts if group == "layout" else _of_compatible
    try:
        with prover.budget():
            text, is_final = describe(rules, max_rank, prover)
    except (OutOfTimeError, TooLargeError, InputError):
        text, is_final = f"the search for what the {group} rules refuse needlessly did not finish", False
    return CompletenessNote(f"completeness: {text}", is_final)


def _of_accepts(rules: RuleSet, max_rank: int, prover: Prover) -> CompletenessNote:
    ranks = (
        (CompletenessClaim(each, each.accepted()) for each in forms_of_rank(prover, rules, rank))
        for rank in range(1, max_rank + 1)
    )
    refused = refused_sound_layout(prover, ranks)
    if refused is NoneRefused.PROVED:
        return CompletenessNote(f"accepts is proved to refuse no sound layout through rank {max_rank}")
    if refused is NoneRefused.NOT_FOUND:
        text = "no sound layout was found that accepts refuses, although there is no proof that none exists"
        return CompletenessNote(text, is_final=False)
    return CompletenessNote(f"the smallest sound layout found that accepts refuses is {refused}")


def _of_compatible(rules: RuleSet, max_rank: int, prover: Prover) -> CompletenessNote:
    is_final = True
    try:
        with prover.budget(time_limits.COMPLETENESS):
            for a, b in _pairs_with_same_owners(rules, min(max_rank, _PAIR_RANK), prover):
                if any(_is_passed_by(hook, rules, prover, a, b) for hook in _PREDICATES):
                    continue
                (finding,) = EquivalentSubject(a.layout, b.layout, a.shape).decide(rules, prover)
                if finding.verdict is Verdict.PROVED:
                    text = (
                        "the smallest pair found that has the same owners, but that compatible and "
                        f"compared_ids both reject, is {a.layout} and {b.layout} on {shape_text(a.shape)}"
                    )
                    return CompletenessNote(text, is_final)
                if finding.verdict is Verdict.UNKNOWN:
                    is_final = False
    except OutOfTimeError:
        is_final = False
    text = "no small pair with the same owners was found that compatible and compared_ids both reject"
    return CompletenessNote(text, is_final)


def _is_passed_by(hook: str, rules: RuleSet, prover: Prover, a: LayoutOnShape, b: LayoutOnShape) -> bool:
    (general,) = questions_about(hook, a.layout, b.layout)
    extents = dict(zip(general.shape, a.shape))
    question = general.map_sizes(lambda size: extents.get(size, size))
    problems = [LayoutProblem(prover, rules, *each) for each in (a, b)]
    return any(instances.same_starts(problems, question, x) for x in answers(question, ask(rules, question)))


def _pairs_with_same_owners(
    rules: RuleSet, max_rank: int, prover: Prover
) -> Iterator[tuple[LayoutOnShape, LayoutOnShape]]:
    """Pairs of accepted layouts under which each id owns the same elements, the smallest first."""
    alike: dict[object, list[LayoutOnShape]] = {}
    for rank in range(1, max_rank + 1):
        for placed in sorted(_small_layouts(rules, rank, prover), key=lambda each: each.size):
            prover.tick()
            problem = LayoutProblem(prover, rules, *placed)
            if problem.accepted() and (owned := instances.owned_elements(problem)):
                earlier = alike.setdefault((placed.layout.level_name, placed.shape, owned), [])
                for other in earlier:
                    yield from permutations((other, placed))
                earlier.append(placed)


def _small_layouts(rules: RuleSet, rank: int, prover: Prover) -> Iterator[LayoutOnShape]:
    problems = [
        x for x in forms_of_rank(prover, rules, rank) if len(x.levels) == 1 and x.layout.grid and x.shape
    ]
    for problem in problems:
        for steps in islice(ascending(len(problem.unknowns)), _OF_EACH_FORM):
            model = Model({size: 1 + step for size, step in zip(problem.unknowns, steps)})
            yield LayoutOnShape(
                problem.layout.map_sizes(model.__getitem__), tuple(model.evaluate(problem.shape))
            )
