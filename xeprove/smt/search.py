"""Searches the sizes that meet a hypothesis for an instance that fails, and shrinks it.

The order is fixed: the smallest instances, then seeded random ones, then very large ones, then
whatever Z3 finds. Only the caller's own test decides that an instance fails.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from xeprove import time_limits
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.case_split import SizeCase, comparisons, linked, project, split_cases
from xeprove.smt.rewrite import Model, subterms, variables
from xeprove.smt.solver import OutOfTimeError, Prover, Sat
from xeprove.smt.terms import Int, Term, TooLargeError

_SMALLEST, _RANDOM, _QUICK = 60, 60, 15
# How many settings of one group of sizes are kept, and how many are looked at to find them.
_KEPT, _LOOKED_AT = 60, 400
# With more cases than this many steps reach, the sizes are tried as they are.
_CASE_STEPS = 100
_LARGE = (2**7, 2**11 + 1, 2**17 + 1, 2**25, 2**30 + 1, 2**34, 2**48)


class Effort(Enum):
    SMALLEST = auto()
    # The smallest, then random ones.
    SMALL = auto()
    # A few of the smallest, and a few random ones.
    QUICK = auto()
    FULL = auto()


class _Setting(NamedTuple):
    """Values for one group of sizes, and the case and free values that they came from."""

    values: tuple[int, ...]
    case: SizeCase | None = None
    free: tuple[tuple[Term, int], ...] = ()

    @property
    def size(self) -> tuple[int, tuple[int, ...]]:
        return sum(self.values), self.values


_Instance = tuple[_Setting, ...]


def ascending(length: int, bounds: Sequence[int] | None = None) -> Iterator[tuple[int, ...]]:
    """Tuples of naturals by increasing sum, each entry below its bound if there is one."""

    def summing(total: int, position: int) -> Iterator[tuple[int, ...]]:
        if position == length:
            yield from [()] if total == 0 else []
            return
        least = total if position == length - 1 else 0
        for first in range(least, min(total + 1, bounds[position]) if bounds else total + 1):
            for rest in summing(total - first, position + 1):
                yield first, *rest

    for total in range(sum(bounds) if bounds else 2**20 if length else 1):
        yield from summing(total, 0)


def _from_case(case: SizeCase, free: dict[Term, int], width: int) -> _Setting | None:
    model = Model(free)
    if any(not each.range[0] <= value <= each.range[1] for each, value in free.items()):
        return None
    if not all(model.evaluate(case.facts)):
        return None
    return _Setting(tuple(model.evaluate(case.terms[:width])), case, tuple(free.items()))


class Search:
    """`hints` are terms whose choices are worth telling apart, such as a test against a constant."""

    def __init__(
        self, prover: Prover, sizes: Sequence[Term], hypothesis: Bool, hints: Iterable[Int] = ()
    ) -> None:
        self.prover = prover
        self.sizes = sizes
        self.hypothesis = hypothesis
        tests = [test for hint in hints for test in _tests(hint, set(sizes))]
        classes = linked(
            [*([size] for size in sizes), *map(variables, chain(comparisons(hypothesis), tests))]
        )
        self.groups = [[size for size in sizes if size in each] for each in classes]
        self._cases = [self._cases_of(group, tests) for group in self.groups]
        self._small = [self._settings(group, cases) for group, cases in zip(self.groups, self._cases)]

    def _cases_of(self, group: list[Term], tests: list[Term]) -> list[SizeCase]:
        known = project(self.hypothesis, group)
        choices = [logic.ite(test, 1, 0) for test in tests if variables(test)[0] in group][:4]

        def compute() -> list[SizeCase]:
            with suppress(TooLargeError):
                return split_cases(self.prover, known, [*group, *choices], steps=_CASE_STEPS)
            return [SizeCase(tuple(group), (known,))]

        return self.prover.remember(("search cases", known, tuple(group), tuple(choices)), compute)

    def _settings(self, group: list[Term], cases: list[SizeCase]) -> list[_Setting]:
        def compute() -> list[_Setting]:
            found: dict[tuple[int, ...], _Setting] = {}
            firsts: list[_Setting] = []
            for case in cases:
                free = variables(*case.terms[: len(group)], *case.facts)
                tries = ({x: Model()[x] + n for x, n in zip(free, steps)} for steps in ascending(len(free)))
                made = [
                    s
                    for each in islice(tries, max(_LOOKED_AT // len(cases), 12))
                    if (s := _from_case(case, each, len(group)))
                ]
                if not made and isinstance(
                    answer := self.prover.solve(*case.facts, limit=time_limits.SIDE_QUERY), Sat
                ):
                    made = [
                        s for s in [_from_case(case, {x: answer.model[x] for x in free}, len(group))] if s
                    ]
                firsts += made[:2]
                found |= {each.values: each for each in made}
            kept = sorted(found.values(), key=lambda each: each.size)[:_KEPT]
            return sorted({each.values: each for each in kept + firsts}.values(), key=lambda each: each.size)

        return self.prover.remember(("search settings", tuple(group), tuple(cases)), compute)

    def _model(self, instance: _Instance) -> Model:
        return Model({x: n for group, each in zip(self.groups, instance) for x, n in zip(group, each.values)})

    def find(
        self, fails: Callable[[Model], bool], suspects: Iterable[Bool] = (), effort: Effort = Effort.FULL
    ) -> Model | None:
        """A shrunk instance that meets the hypothesis and fails. `suspects` are formulas for Z3."""
        known: dict[tuple[tuple[int, ...], ...], bool] = {}

        def bad(instance: _Instance) -> bool:
            key = tuple(each.values for each in instance)
            if key not in known:
                self.prover.tick()
                model = self._model(instance)
                known[key] = bool(model[self.hypothesis]) and fails(model)
            return known[key]

        sources = [self._smallest(), self._random(), self._large()] if all(self._small) else []
        stages: dict[Effort, Sequence[Iterable[_Instance]]] = {
            Effort.SMALLEST: sources[:1],
            Effort.SMALL: sources[:2],
            Effort.QUICK: [islice(source, _QUICK) for source in sources[:2]],
            Effort.FULL: [*sources, self._solved(suspects)],
        }
        for source in stages[effort]:
            if (found := next(filter(bad, source), None)) is not None:
                return self._model(self._shrunk(found, bad))
        return None

    def _smallest(self) -> Iterator[_Instance]:
        picks = islice(ascending(len(self._small), list(map(len, self._small))), 20 * _SMALLEST)
        instances = [tuple(small[i] for small, i in zip(self._small, pick)) for pick in picks]
        instances.sort(key=lambda instance: sum(each.size[0] for each in instance))
        yield from islice((each for each in instances if self._model(each)[self.hypothesis]), _SMALLEST)

    def _varied(self, group: int, case: SizeCase, amount: Callable[[Term], int]) -> _Setting | None:
        width = len(self.groups[group])
        free = {x: max(Model()[x], amount(x)) for x in variables(*case.terms[:width], *case.facts)}
        return _from_case(case, free, width)

    def _random(self) -> Iterator[_Instance]:
        random = Random(0)

        def pick(group: int) -> _Setting:
            case = random.choice(self._cases[group])
            varied = self._varied(group, case, lambda _: random.choice((1, 1, 2, 2, 2, 3, 3, 4, 5, 8)))
            return varied if varied and random.random() < 0.7 else random.choice(self._small[group])

        instances = (tuple(map(pick, range(len(self.groups)))) for _ in range(20 * _RANDOM))
        yield from islice((each for each in instances if self._model(each)[self.hypothesis]), _RANDOM)

    def _large(self) -> Iterator[_Instance]:
        least = [small[0] for small in self._small]
        for large in _LARGE:
            for group, cases in enumerate(self._cases):
                probes = [
                    self._varied(group, case, {**dict.fromkeys(free, rest), chosen: large}.__getitem__)
                    for case in cases[:8]
                    if (free := variables(*case.terms[: len(self.groups[group])], *case.facts))
                    for chosen in free
                    for rest in (1, 2)
                ]
                for probe in sorted(filter(None, probes), key=lambda each: each.size)[:12]:
                    yield (*least[:group], probe, *least[group + 1 :])

    def _solved(self, suspects: Iterable[Bool]) -> Iterator[_Instance]:
        for suspect in suspects:
            formula = logic.and_(self.hypothesis, suspect)
            with self.prover.budget(4 * time_limits.SEARCH_QUERY):
                answer = self.prover.smallest(
                    formula, [terms.total(self.sizes)], limit=time_limits.SEARCH_QUERY
                )
            if isinstance(answer, Sat):
                yield tuple(_Setting(tuple(answer.model.evaluate(group))) for group in self.groups)

    def _shrunk(self, instance: _Instance, bad: Callable[[_Instance], bool]) -> _Instance:
        best = list(instance)

        def improves(group: int, setting: _Setting | None) -> bool:
            if (
                setting
                and setting.size < best[group].size
                and bad((*best[:group], setting, *best[group + 1 :]))
            ):
                best[group] = setting
                return True
            return False

        def lower(group: int, size: Term) -> None:
            low = Model()[size]
            middle = low
            while (case := best[group].case) and low < (high := dict(best[group].free)[size]):
                free = {**dict(best[group].free), size: min(middle, high - 1)}
                if not improves(group, _from_case(case, free, len(self.groups[group]))):
                    low = free[size] + 1
                middle = (low + dict(best[group].free)[size]) // 2

        # When time runs out, the instance in hand is still a counterexample.
        with suppress(OutOfTimeError), self.prover.budget(self.prover.time_left / 2):
            before = None
            while before != best:
                before = list(best)
                for group, small in enumerate(self._small):
                    any(improves(group, setting) for setting in small)
                    for size, _ in best[group].free:
                        lower(group, size)
                    # The case that an instance came from may tie sizes together that need not be.
                    for at in range(len(best[group].values)):
                        values = best[group].values
                        improves(group, _Setting((*values[:at], 1, *values[at + 1 :])))
        return tuple(best)


def _tests(hint: Int, sizes: set[Term]) -> Iterator[Term]:
    """The comparisons in a term that set sizes against a constant."""
    for term in subterms(hint):
        constant = term.op == "nonneg" and abs(terms.polynomial(term.args[0]).get((), 0)) > 1
        if (constant or term.op == "zero") and sizes.issuperset(variables(term)):
            yield term
