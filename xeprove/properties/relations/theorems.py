"""The `relations` group of `prove` and `diff`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby

from xeprove import time_limits
from xeprove.properties.claims import Theorem
from xeprove.properties.layout.claims import SEARCHED
from xeprove.properties.layout.explanation import Explanation, counterexample
from xeprove.properties.layout.forms import Chain, chains, distinct_chains
from xeprove.properties.layout.hooks import LAYOUT_HOOKS, sees_written_order
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.obligation import (
    Claim,
    Proved,
    Refuted,
    Unknown,
    Unsupported,
    conclude,
    discharge,
    established,
)
from xeprove.properties.relations import instances, proofs
from xeprove.properties.relations.answers import BY_ELEMENTS, Answer, answers, ask
from xeprove.properties.relations.diff import answer_alike, answers_differ
from xeprove.properties.relations.questions import PREDICATES, TRANSFORMS, Family, Question, questions
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, and_, le, not_
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.search import Effort, Search
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError, product
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

_ONE_LEVEL = (("subgroup",), ("lane",))
_SEVERAL_LEVELS = (
    ("subgroup", "lane"),
    ("instruction", "lane"),
    ("subgroup", "instruction"),
    ("subgroup", "instruction", "lane"),
)
_SCOPE = {
    "sizes": "unbounded",
    "orders": "all",
    "slices": "every nesting of slices with dims that leaves a dimension",
    "levels": "subgroups, lanes or both, with and without inst_data",
}
_ONLY = {
    "compatible": "two layouts with the same levels and the same inst_data",
    "compared_ids": "two layouts with the same levels and the same inst_data",
    "is_transpose": "two layouts with the same levels",
    "drop_dims": "dimensions on which the grid is 1",
    "expand_dim": "splits in two, or in three from rank 1",
    "infer_reduction": "a result that is a slice of the reduced dimensions, in ascending order",
    "infer_shape_cast": "one group of dimensions, merged or split as by expand_dim",
    "infer_bitcast": "widths of which one divides the other",
}
_ACCEPTED = "both layouts are accepted and defined"
_VACUOUS = "the hook makes no claim about any accepted layout"
_NAMES = {"compared_ids": "compatible-by-starts"}
_STATEMENTS = {
    "compatible": "layouts called compatible give every element the same owners",
    "compared_ids": "layouts whose compared starts agree give every element the same owners",
    "is_transpose": "a layout called a transpose gives each subgroup and lane the transposed elements",
}
# The other hooks that the claims about one consult.
_CONSULTED = {"compared_ids": (BY_ELEMENTS,), "infer_broadcast": ("repeats_source_tiles",)}
# Lowering pairs the n-th tiles of a subgroup, and these ops can upset that.
ORDERED = ("infer_transpose", "infer_broadcast")
# How many questions may stay open before the rest are given up. Those about a pair are cheap and many.
_MAX_OPEN, _MAX_OPEN_PAIRS = 3, 24

# One way that a claim may fail: the sizes that it concerns, and whether it is proved for them.
Attempt = tuple[Bool, Callable[[], bool]]
Outcome = Proved | Refuted | Unknown


def theorems(max_rank: int) -> Sequence[Theorem]:
    return differences(None, max_rank)


def differences(old: RuleSet | None, max_rank: int) -> Sequence[Theorem]:
    """Layouts of one level come first, since their counterexamples are the easiest to read."""
    return [
        HookTheorem(rank, hook, old, several_levels)
        for several_levels in (False, True)
        for rank in range(1, max_rank + 1)
        for hook in (*PREDICATES, *TRANSFORMS)
    ]


@dataclass(frozen=True)
class RelationClaim(Claim):
    attempts: Callable[[Question], Iterator[Attempt]]
    fails: Callable[[Question], Explanation | None]
    needs_subgroups: bool = False


@dataclass(frozen=True)
class HookTheorem:
    """Every question to one hook about layouts of one rank. With `old`, the claim is `diff`'s."""

    rank: int
    hook: str
    old: RuleSet | None
    several_levels: bool = False

    @property
    def hooks(self) -> tuple[str, ...]:
        return self.hook, *_CONSULTED.get(self.hook, ())

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        findings = []
        for claim in self._claims(rules, prover):
            asked = self._questions(claim, rules, prover)
            if self.old and self.old.fingerprint(*self.hooks) == rules.fingerprint(*self.hooks):
                findings.append(established(claim, "identical text", {}))
            elif claim.name in unprovable:
                findings += self._further_bug(claim, asked, rules, prover)
            elif (first := next(asked, None)) is not None:
                outcomes = _outcomes(claim, chain([first], asked), rules, prover)
                findings.append(
                    conclude(prover, replace(claim, if_vacuous=_VACUOUS), self._guarded(outcomes))
                )
        only = {"only": _ONLY[self.hook]} if self.hook in _ONLY else {}
        return [replace(each, scope={"hooks": [self.hook], **_SCOPE, **only}) for each in findings]

    def _guarded(self, outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        """A hook that was written for layouts of one level is no error, but is not proved for others."""
        try:
            yield from outcomes
        except InputError as error:
            if not self.several_levels:
                raise
            yield Unsupported(f"the hook cannot take a layout with several levels: {error}")

    def _further_bug(
        self, claim: RelationClaim, asked: Iterator[Question], rules: RuleSet, prover: Prover
    ) -> list[Finding]:
        """A bug of one level would hide one that takes several. A small one of those becomes a warning."""
        # At rank 1, two layouts with as many lanes have the same grid, so a predicate needs rank 2.
        if self.old or not self.several_levels or self.rank > (2 if self.hook in PREDICATES else 1):
            return []

        def fails_only_together(question: Question) -> Explanation | None:
            found = claim.fails(question)
            return None if found is None or any(map(claim.fails, _single_levels(question))) else found

        narrow = replace(claim, fails=fails_only_together)
        # Upstream's predicates judge either subgroups or lanes, and not both at once.
        judged = (each for each in asked if not (each.other and each.layout.sg_layout))
        searches = (
            _refuted(narrow, question, sizes, rules, prover, Effort.QUICK)
            for question in judged
            for sizes, _ in claim.attempts(question)
        )
        with prover.budget(time_limits.FURTHER_BUG):
            finding = conclude(prover, claim, self._guarded(filter(None, searches)))
        if (example := finding.counterexample) is None:
            return []
        other = f" and {example.values['other']}" if self.hook in PREDICATES else ""
        warning = f"a further bug needs several levels: for {example.subject}{other}, {finding.message}"
        return [replace(finding, warnings=(warning,))]

    def _questions(self, claim: RelationClaim, rules: RuleSet, prover: Prover) -> Iterator[Question]:
        rule_sets = (rules, self.old) if self.old else (rules,)
        written = any(sees_written_order(each, *self.hooks, *LAYOUT_HOOKS) for each in rule_sets)
        ranks = range(1, self.rank + 1)
        every = tuple(_leaving_a_dimension(rank, chains(rank)) for rank in ranks)
        # Which chains are alike depends on the text of the hooks, unless they compare whole layouts.
        classes = (
            distinct_chains(prover, n, LAYOUT_HOOKS, *rule_sets, relation_hooks=self.hooks) for n in ranks
        )
        few = tuple(map(_leaving_a_dimension, ranks, classes))
        for levels in _SEVERAL_LEVELS if self.several_levels else _ONE_LEVEL:
            if "subgroup" in levels or not claim.needs_subgroups:
                yield from questions(self.hook, self.rank, Family(levels, written, few))
                if few != every and any(each.has_compared_records(*self.hooks) for each in rule_sets):
                    yield from questions(self.hook, self.rank, Family(levels, written, every))

    def _claims(self, rules: RuleSet, prover: Prover) -> Iterator[RelationClaim]:
        hook = self.hook
        name = _NAMES.get(hook, hook.replace("_", "-"))
        if self.old:
            statement = f"{hook} answers alike in both, on layouts that both accept"
            both = (prover, self.old, rules)
            yield RelationClaim(
                f"same-{name}", statement, partial(answer_alike, *both), partial(answers_differ, *both)
            )
            return
        owners, exchange = partial(_owners, prover, rules), partial(instances.exchange, prover, rules)
        statement = _STATEMENTS.get(hook, f"with the layout from {hook}, no data changes its owners")
        attempts, fails = partial(owners, False), partial(exchange, in_order=False)
        yield RelationClaim(name, statement, attempts, fails, assumptions=(_ACCEPTED,))
        if hook in ORDERED:
            statement = (
                f"with the layout from {hook}, lowering makes each tile of a subgroup from the right one"
            )
            attempts, fails = partial(owners, True), partial(exchange, in_order=True)
            yield RelationClaim(
                f"{name}-tile-order", statement, attempts, fails, True, assumptions=(_ACCEPTED,)
            )
        if hook in TRANSFORMS:
            kind = "a well-formed" if hook == "infer_reduction" else "an accepted"
            statement = f"on an accepted layout, {hook} declines or gives {kind} layout"
            attempts, invalid = partial(_validity, prover, rules), partial(instances.invalid, prover, rules)
            yield RelationClaim(f"{name}-valid", statement, attempts, invalid)


def _leaving_a_dimension(rank: int, nestings: Sequence[Chain]) -> tuple[Chain, ...]:
    return tuple(each for each in nestings if all(each) and sum(map(len, each)) < rank)


def _single_levels(question: Question) -> Iterator[Question]:
    def subgroups(layout: Layout) -> Layout:
        return replace(layout, inst_data=None, lane_layout=None, lane_data=None)

    def lanes(layout: Layout) -> Layout:
        return replace(layout, sg_layout=None, sg_data=None, inst_data=None)

    for only in (subgroups, lanes):
        if only(question.layout).sizes:
            yield replace(
                question, layout=only(question.layout), other=question.other and only(question.other)
            )


def _asked(prover: Prover, rules: RuleSet, question: Question) -> tuple[Bool, list[Answer]]:
    def compute() -> tuple[Bool, list[Answer]]:
        evaluation = ask(rules, question)
        return evaluation.safe, answers(question, evaluation)

    if question.other:
        return compute()
    return prover.remember(
        ("asked", rules.digest, question.hook, question.layout, repr(question.arguments)), compute
    )


def _owners(prover: Prover, rules: RuleSet, in_order: bool, question: Question) -> Iterator[Attempt]:
    # Bugs gather where there are several ids and the compiler would assert. Those sizes get a
    # search of their own, and all the others are the second part.
    parts = []
    for whole in _asked(prover, rules, question)[1]:
        likely = and_(whole.would_assert, le(2, product(question.layout.grid)))
        parts += [replace(whole, when=and_(whole.when, x)) for x in (likely, not_(likely)) if x is not False]
    for answer in parts:
        if not malformed(answer.other, question.other_shape):
            sides = proofs.problems(prover, rules, replace(question, other=answer.other))
            sizes = and_(answer.when, *(each.accepted() for each in sides), question.precondition)
            yield sizes, partial(_same_owners, prover, rules, question, answer, in_order)


def _same_owners(prover: Prover, rules: RuleSet, question: Question, answer: Answer, in_order: bool) -> bool:
    """Most proofs do not need the precondition, and without it many questions share one."""
    narrowed = replace(answer, when=and_(answer.when, question.precondition))
    tries = dict.fromkeys((answer, narrowed))
    return any(proofs.same_owners(prover, rules, question, each, in_order) for each in tries)


def _validity(prover: Prover, rules: RuleSet, question: Question) -> Iterator[Attempt]:
    accepted = and_(
        LayoutProblem(prover, rules, question.layout, question.shape).accepted(), question.precondition
    )
    safe, found = _asked(prover, rules, question)
    if safe is not True:
        yield accepted, partial(proofs.follows, prover, safe, accepted)
    for answer in found:
        yield and_(accepted, answer.when), partial(proofs.is_valid, prover, rules, question, answer)


def _outcomes(
    claim: RelationClaim, asked: Iterator[Question], rules: RuleSet, prover: Prover
) -> Iterator[Outcome]:
    """A long search waits until every question has had a short one."""
    undecided: list[tuple[Question, Bool, Unknown]] = []
    for _, family in groupby(asked, key=lambda each: [bool(getattr(each.layout, x)) for x in SIZE_FIELDS]):
        before = len(undecided)
        for question in family:
            prover.tick()
            for sizes, prove in claim.attempts(question):
                refute = partial(_refuted, claim, question, sizes, rules, prover)
                outcome = discharge(prover, partial(and_, sizes), prove, refute, Effort.SMALLEST)
                if isinstance(outcome, Unknown):
                    undecided.append((question, sizes, outcome))
                else:
                    yield outcome
            if len(undecided) - before >= (_MAX_OPEN_PAIRS if question.other else _MAX_OPEN):
                break
    for number, (question, sizes, unknown) in enumerate(undecided):
        refuted = _refuted(claim, question, sizes, rules, prover, Effort.QUICK if number else Effort.FULL)
        yield refuted or Unknown(
            f"{unknown.reason} (for layouts like {question.layout}), and no small instance fails"
        )


def _refuted(
    claim: RelationClaim, question: Question, sizes: Bool, rules: RuleSet, prover: Prover, effort: Effort
) -> Refuted | None:
    def explained(model: Model) -> Explanation | None:
        try:
            return claim.fails(question.map_sizes(model.__getitem__))
        except TooLargeError:
            return None

    search = Search(prover, variables(*question.sizes), sizes, [sizes])
    model = search.find(lambda each: bool(explained(each)), (), effort)
    if model is None or (explanation := explained(model)) is None:
        return None
    instance = question.map_sizes(model.__getitem__)
    keys = {"kind": "equivalent", "other": explanation.values.get("other")}
    example = counterexample(instance.layout, instance.shape, explanation, rules, keys)
    # Only a claim of compatibility can be put as a spec.
    reproducers = example.reproducers if claim.name.startswith("compatible") else {}
    return Refuted(explanation.message, replace(example, reproducers=reproducers), SEARCHED)
