"""The `relations` group of `prove` and `diff`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from xeprove.properties.claims import Theorem
from xeprove.properties.layout.claims import SEARCHED, admits_something, method
from xeprove.properties.layout.explanation import Explanation, counterexample
from xeprove.properties.layout.hooks import LAYOUT_HOOKS, sees_written_order
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.outcomes import STUCK
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.relations import instances, proofs
from xeprove.properties.relations.answers import BY_ELEMENTS, Answer, answers, ask
from xeprove.properties.relations.diff import answer_alike, answers_differ
from xeprove.properties.relations.questions import PREDICATES, TRANSFORMS, Family, Question, questions
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, and_, le, not_
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.search import Effort, Search, prove_or_refute
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError, product

_WORKERS = (("subgroup",), ("lane",))
_SCOPE = {"sizes": "unbounded", "orders": "all", "slices": "at most one", "levels": "subgroups or lanes"}
_ONLY = {
    "drop_dims": "dimensions on which the grid is 1",
    "expand_dim": "splits in two, or in three from rank 1",
    "infer_shape_cast": "one group of dimensions, merged or split as by expand_dim",
    "infer_bitcast": "widths of which one divides the other",
}
_ACCEPTED = "both layouts are accepted and defined"
_NAMES = {"compared_ids": "compatible-by-starts"}
_STATEMENTS = {
    "compatible": "layouts called compatible give every element to the same worker",
    "compared_ids": "layouts whose compared starts agree give every element to the same worker",
    "is_transpose": "a layout called a transpose gives each worker the transposed elements",
}
# Lowering pairs the n-th tiles of a subgroup, and these ops can upset that.
ORDERED = ("infer_transpose", "infer_broadcast")
# How many questions may stay open before the rest are given up. Those about a pair are cheap and many.
_MAX_OPEN, _MAX_OPEN_PAIRS = 3, 24

# One way that a claim may fail: the sizes that it concerns, and whether it is proved for them.
Attempt = tuple[Bool, Callable[[], bool]]


def theorems(max_rank: int) -> Sequence[Theorem]:
    return differences(None, max_rank)


def differences(old: RuleSet | None, max_rank: int) -> Sequence[Theorem]:
    return [Hook(rank, hook, old) for rank in range(1, max_rank + 1) for hook in (*PREDICATES, *TRANSFORMS)]


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    levels: Sequence[tuple[str, ...]]
    attempts: Callable[[Question], Iterator[Attempt]]
    fails: Callable[[Question], Explanation | None]
    assumptions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hook:
    """Every question to one hook about layouts of one rank. With `old`, the claim is `diff`'s."""

    rank: int
    hook: str
    old: RuleSet | None

    def decide(self, rules: RuleSet, prover: Prover, settled: frozenset[str]) -> list[Finding]:
        findings = []
        used = (self.hook, BY_ELEMENTS) if self.hook == "compared_ids" else (self.hook,)
        written = any(sees_written_order(each, *used, *LAYOUT_HOOKS) for each in (rules, self.old or rules))
        for claim in self._claims(rules, prover):
            families = [Family(levels, written) for levels in claim.levels]
            asked = (each for family in families for each in questions(self.hook, self.rank, family))
            if self.old and self.old.fingerprint(*used) == rules.fingerprint(*used):
                findings.append(Finding(claim.name, Verdict.PROVED, claim.statement, method="identical text"))
            elif claim.name not in settled and next(questions(self.hook, self.rank, families[0]), None):
                findings.append(
                    within_budget(claim.name, prover, partial(_for_all, claim, asked, rules, prover))
                )
        only = {"only": _ONLY[self.hook]} if self.hook in _ONLY else {}
        return [replace(each, scope={"hooks": [self.hook], **_SCOPE, **only}) for each in findings]

    def _claims(self, rules: RuleSet, prover: Prover) -> Iterator[Claim]:
        hook = self.hook
        name = _NAMES.get(hook, hook.replace("_", "-"))
        levels = (*_WORKERS, ("instruction", "lane")) if hook in ("compatible", "compared_ids") else _WORKERS
        if self.old:
            statement = f"{hook} answers alike in both, on layouts that both accept"
            both = (prover, self.old, rules)
            yield Claim(
                f"same-{name}",
                statement,
                levels,
                partial(answer_alike, *both),
                partial(answers_differ, *both),
            )
            return
        owners, exchange = partial(_owners, prover, rules), partial(instances.exchange, prover, rules)
        statement = _STATEMENTS.get(hook, f"with the layout from {hook}, no data changes hands")
        yield Claim(
            name, statement, levels, partial(owners, False), partial(exchange, in_order=False), (_ACCEPTED,)
        )
        if hook in ORDERED:
            statement = (
                f"with the layout from {hook}, lowering makes each tile of a subgroup from the right one"
            )
            attempts, fails = partial(owners, True), partial(exchange, in_order=True)
            yield Claim(f"{name}-tile-order", statement, _WORKERS[:1], attempts, fails, (_ACCEPTED,))
        if hook in TRANSFORMS:
            kind = "a well-formed" if hook == "infer_reduction" else "an accepted"
            statement = f"on an accepted layout, {hook} declines or gives {kind} layout"
            attempts, invalid = partial(_validity, prover, rules), partial(instances.invalid, prover, rules)
            yield Claim(f"{name}-valid", statement, levels, attempts, invalid)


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
    # Bugs gather where there are several workers and the compiler would assert. Those sizes get a
    # search of their own, and all the others are the second part.
    several = le(2, product(question.layout.grid))
    parts = []
    for whole in _asked(prover, rules, question)[1]:
        likely = and_(whole.would_assert, several)
        parts += [replace(whole, when=and_(whole.when, x)) for x in (likely, not_(likely)) if x is not False]
    for answer in parts:
        if not malformed(answer.other, question.other_shape):
            sides = proofs.scenes(prover, rules, replace(question, other=answer.other))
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
        yield accepted, partial(always, prover, safe, {}, accepted)
    for answer in found:
        yield and_(accepted, answer.when), partial(proofs.is_valid, prover, rules, question, answer)


def _for_all(claim: Claim, asked: Iterator[Question], rules: RuleSet, prover: Prover) -> Finding:
    open_: list[Question] = []
    admitted: set[bool | None] = set()
    before = prover.answers
    for question in asked:
        prover.tick()
        for sizes, prove in claim.attempts(question):
            if True not in admitted:
                admitted.add(admits_something(prover, sizes))
            shown = partial(_shown, prover, prove, sizes)
            refute = partial(_refuted, claim, question, sizes, rules, prover)
            outcome = prove_or_refute(prover, shown, refute, Effort.QUICK if open_ else Effort.FULL)
            if isinstance(outcome, Finding):
                return outcome
            open_ += [] if outcome else [question]
        if len(open_) >= (_MAX_OPEN_PAIRS if question.other else _MAX_OPEN):
            break
    if open_:
        message = f"{STUCK} (for layouts like {open_[0].layout}), and no small instance fails"
        return Finding(claim.name, Verdict.UNKNOWN, message)
    if True in admitted:
        how = method(prover.answers > before)
        return Finding(claim.name, Verdict.PROVED, claim.statement, method=how, assumptions=claim.assumptions)
    if None in admitted:
        return Finding(claim.name, Verdict.UNKNOWN, "Z3 could not tell whether the hook ever answers")
    return Finding(
        claim.name, Verdict.VACUOUS, "the hook makes no claim about any accepted layout", method="Z3"
    )


def _shown(prover: Prover, prove: Callable[[], bool], sizes: Bool) -> bool:
    return prove() or admits_something(prover, sizes) is False


def _refuted(
    claim: Claim, question: Question, sizes: Bool, rules: RuleSet, prover: Prover, effort: Effort
) -> Finding | None:
    def story(model: Model) -> Explanation | None:
        try:
            return claim.fails(question.map_sizes(model.__getitem__))
        except TooLargeError:
            return None

    model = Search(prover, variables(*question.sizes), sizes, [sizes]).find(
        lambda each: bool(story(each)), (), effort
    )
    if model is None or (told := story(model)) is None:
        return None
    instance = question.map_sizes(model.__getitem__)
    example = counterexample(
        instance.layout,
        instance.shape,
        told,
        rules,
        {"kind": "equivalent", "other": told.values.get("other")},
    )
    # Only a claim of compatibility can be put as a spec.
    reproducers = example.reproducers if claim.name.startswith("compatible") else {}
    return Finding(
        claim.name, Verdict.REFUTED, told.message, replace(example, reproducers=reproducers), SEARCHED
    )
