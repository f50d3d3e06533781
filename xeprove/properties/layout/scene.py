"""Decides each property of one layout on one shape, whose sizes may be unknown.

For known sizes the answer is a proof or a fault. For unknown ones it is a proof or `Open`, and
instances are then searched for by deciding them in turn.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from xeprove.lang.evaluation import Evaluation
from xeprove.lang.ruleset import RuleSet
from xeprove.model.errors import InputError
from xeprove.model.layout import Layout, Sizes
from xeprove.model.result import Finding, Verdict
from xeprove.properties.layout import counting, exact, goals, hooks, names
from xeprove.properties.layout.faults import Fault, Open, Outcome
from xeprove.properties.layout.goals import INDEX_LIMIT, Goal
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import Level, as_written, completed, levels
from xeprove.properties.layout.starts import Starts, starts
from xeprove.properties.layout.tiling import tilings
from xeprove.solver import logic, terms
from xeprove.solver.logic import Bool, and_, conjuncts, not_
from xeprove.solver.magnitude import stays_below
from xeprove.solver.normalise import inside
from xeprove.solver.prover import GaveUp, Prover, Sat
from xeprove.solver.rewrite import Model, variables
from xeprove.solver.strategy import always, refined
from xeprove.solver.terms import Int, Term

# With unknown sizes, `defined` assumes that every size and the number of ids is below this.
SIZE_LIMIT = 2**31

_STUCK = "the normaliser and Z3 found no proof"


def first_failure(outcomes: Iterable[Outcome]) -> Outcome:
    """The first fault, or else the first open question."""
    found: Outcome = None
    for outcome in outcomes:
        if isinstance(outcome, Fault):
            return outcome
        found = found or outcome
    return found


class Scene:
    def __init__(
        self,
        prover: Prover,
        rules: RuleSet,
        layout: Layout,
        shape: Sizes,
        assumed: Bool = True,
        exclusive: bool = False,
    ) -> None:
        self.prover, self.rules, self.assumed, self.exclusive = prover, rules, assumed, exclusive
        self.written, self.shape = layout, shape
        self.layout, self.whole = completed(layout, shape)
        self.levels = levels(self.layout, shape)
        self.unknowns = variables(*layout.sizes, *shape)
        self._starts: dict[tuple[RuleSet, str, Level], Starts] = {}

    def instance(self, model: Model) -> "Scene":
        layout = self.written.map_sizes(model.__getitem__)
        return Scene(
            self.prover, self.rules, layout, tuple(model.evaluate(self.shape)), exclusive=self.exclusive
        )

    def starts(self, path: str, level: Level, rules: RuleSet | None = None) -> Starts:
        key = (rules or self.rules, path, level)
        if key not in self._starts:
            self._starts[key] = starts(self.prover, *key)
        return self._starts[key]

    def acceptance(self, rules: RuleSet | None = None) -> Evaluation:
        return hooks.shared(self.prover, rules or self.rules, "accepts", self.layout, self.shape)

    def accepted(self, rules: RuleSet | None = None) -> Bool:
        return and_(self.whole, self.acceptance(rules).holds())

    @cached_property
    def where_defined(self) -> Bool:
        """The assumptions, and what `defined` asks of the sizes."""
        usable = (self.starts(path, level).usable for level in self.levels for path in (DYNAMIC, STATIC))
        return and_(self.assumed, self.whole, *usable)

    @property
    def small_quantities(self) -> list[Int]:
        return [*self.layout.sizes, *self.shape, *(level.ids for level in self.levels)]

    def decide(self, name: str) -> Outcome:
        if name == names.ACCEPTED:
            return self.settle([Goal(self.accepted(), {}, ())], self.assumed, None)
        if name == names.FLATTENING:
            return (
                None
                if hooks.flatten(self.rules, self.layout).paths == ((True, self.layout.kept),)
                else Fault()
            )
        if name == names.DEFINED and (outcome := self.settle([Goal(self.whole, {}, ())], self.assumed, None)):
            return outcome
        each_level = {
            names.DEFINED: self._defined,
            names.ORDER: self._order,
            names.COVERAGE: self._coverage,
            names.IN_BOUNDS: self._in_bounds,
            names.NON_OVERLAP: self._non_overlap,
            names.SAME_PATHS: self._same_paths,
        }[name]
        extra = as_written(self.layout, self.shape) if name == names.SAME_PATHS else None
        return first_failure(map(each_level, [*self.levels, *([extra] if extra else [])]))

    def excuse(self, name: str, error: InputError) -> Finding:
        """A wrong `flatten` may make other hooks fail outright. Any other failure is the rule file's error."""
        if self.decide(names.FLATTENING) is None:
            raise error
        return Finding(name, Verdict.UNSUPPORTED, f"with the wrong dimensions from flatten, {error}")

    def shows(self, claims: Iterable[Goal], hypothesis: Bool) -> bool:
        return all(
            always(self.prover, each.formula, each.box, and_(hypothesis, each.given)) for each in claims
        )

    def settle(
        self, claims: Iterable[Goal], hypothesis: Bool, level: Level | None, path: str = ""
    ) -> Outcome:
        """Prove each goal. One that resists is refuted by Z3 when the sizes are known."""

        def outcome(goal: Goal) -> Outcome:
            if self.shows([goal], hypothesis):
                return None
            violated = and_(not_(goal.formula), inside(goal.box), goal.given, hypothesis)
            if self.unknowns:
                return Open(_STUCK, (violated,))
            answer = self.prover.smallest(violated, goal.where)
            if isinstance(answer, Sat):
                return Fault(level, tuple(answer.model.evaluate(goal.where)), path)
            return Open(f"Z3 gave up: {answer.reason}") if isinstance(answer, GaveUp) else None

        if self.unknowns:
            return next(filter(None, map(outcome, claims)), None)
        return first_failure(map(outcome, claims))

    def _order(self, level: Level) -> Outcome:
        key = ("order", self.rules.name, self.rules.digest, level.layout.grid, level.layout.effective_order)
        goal = self.prover.remember(key, lambda: goals.inverts_order(self.rules, level))
        return self.settle([goal], self.assumed, level)

    def _defined(self, level: Level) -> Outcome:
        return first_failure(self._path_defined(self.starts(path, level)) for path in (DYNAMIC, STATIC))

    def _path_defined(self, found: Starts) -> Outcome:
        hypothesis = and_(self.assumed, self.whole)
        box, evaluation = goals.rounds_box(found), found.evaluation
        safe = Goal(evaluation.safe, box, (found.id,))
        if outcome := self.settle([safe], hypothesis, found.level, found.path):
            return outcome
        if self.unknowns and self._in_range(found, and_(hypothesis, found.usable)):
            return None
        in_range = Goal(goals.in_range(evaluation), box, (found.id,))
        if not self.unknowns:
            return self.settle([in_range], True, found.level, found.path)
        small = logic.all_of(logic.lt(size, SIZE_LIMIT) for size in self.small_quantities)
        return Open(_STUCK, (and_(not_(in_range.formula), inside(box), small),))

    def _in_range(self, found: Starts, hypothesis: Bool) -> bool:
        steps = list({(each.guard, each.result): None for each in found.evaluation.operations})
        box = goals.rounds_box(found)
        signs = (logic.implies(guard, logic.settled(logic.le(0, result))) for guard, result in steps)
        if not always(self.prover, logic.all_of(signs), box, hypothesis):
            return False
        box, results = refined(self.prover, box, [result for _, result in steps])
        small = self.small_quantities
        return all(
            stays_below(self.prover, x, INDEX_LIMIT, box, hypothesis, small, SIZE_LIMIT - 1) for x in results
        )

    def _in_bounds(self, level: Level) -> Outcome:
        return self.settle(goals.in_bounds(self.starts(DYNAMIC, level)), self.where_defined, level)

    def _coverage(self, level: Level) -> Outcome:
        # forall element < shape.  exists id, round.  covers(start(id, round), element)
        found = self.starts(DYNAMIC, level)
        for when, pieces in found.alternatives:
            for tiling in tilings(self.prover, found, pieces):
                if counting.covered(self.prover, tiling, and_(self.where_defined, when)):
                    continue
                if self.unknowns:
                    return Open(_STUCK, tuple(_suspects(found)))
                missed = exact.uncovered(self.prover, tiling)
                if isinstance(missed, GaveUp):
                    return Open(f"Z3 gave up: {missed.reason}")
                if isinstance(missed, tuple):
                    element = dict(zip(tiling.dims, missed))
                    return Fault(level, tuple(element.get(dim, 0) for dim in range(len(level.shape))))
        return None

    def _non_overlap(self, level: Level) -> Outcome:
        found = self.starts(DYNAMIC, level)
        outcome = None
        if not self.shows(goals.aligned(found), self.where_defined):
            outcome = self.settle(goals.identical_or_disjoint(found), self.where_defined, level)
        if isinstance(outcome, Fault) or (outcome and self.unknowns):
            return outcome
        return first_failure([self._copies(found), outcome])

    def _copies(self, found: Starts) -> Outcome:
        # copies <= (sliced grid) * product of ceil(grid * tile / extent), or 1 if exclusive
        level = found.level
        sides = zip(level.layout.keep(level.layout.grid), level.tile, level.shape)
        wraps = [1 if self.exclusive else terms.ceil_div(grid * tile, extent) for grid, tile, extent in sides]
        allowed = terms.product(wraps) * (1 if self.exclusive else level.sliced_grid)
        for when, pieces in found.alternatives:
            hypothesis = and_(self.where_defined, when)
            parts = tilings(self.prover, found, pieces)
            allowances = [terms.product(wraps[dim] for dim in part.dims) for part in parts]
            bounds = [counting.copies(self.prover, p, hypothesis, n) for p, n in zip(parts, allowances)]
            if self._within(bounds, allowances, allowed, hypothesis):
                continue
            if self.unknowns:
                return Open(_STUCK, tuple(_suspects(found)))
            heaviest = [exact.heaviest(self.prover, part) for part in parts]
            most = [
                each.most if part.dims or bound is None else bound
                for each, part, bound in zip(heaviest, parts, bounds)
            ]
            if not self._within(most, allowances, allowed, True):
                start = {
                    dim: x for part, each in zip(parts, heaviest) for dim, x in zip(part.dims, each.start)
                }
                assert isinstance(allowed, int)
                return Fault(
                    level, tuple(x for _, x in sorted(start.items())), allowed=allowed, sure=None not in most
                )
        return None

    def _within(
        self, bounds: list[Int | None], allowances: list[Int], allowed: Int, hypothesis: Bool
    ) -> bool:
        if any(bound is None for bound in bounds):
            return False
        # A part that is held once may as well use up its allowance, which is at least 1.
        raised = [n if bound == 1 else bound for bound, n in zip(bounds, allowances)]
        most = terms.product(bound for bound in bounds if bound is not None)
        return allowed == terms.product(x for x in raised if x is not None) or always(
            self.prover, logic.le(most, allowed), {}, hypothesis
        )

    def _same_paths(self, level: Level) -> Outcome:
        return self.same_lists(self.starts(DYNAMIC, level), self.starts(STATIC, level), self.where_defined)

    def same_lists(self, a: Starts, b: Starts, hypothesis: Bool) -> Outcome:
        """Both are undefined, or both give each id the same starts."""
        for this, other in ((a, b), (b, a)):
            known = conjuncts(and_(hypothesis, this.evaluation.safe))
            missing = logic.all_of(each for each in conjuncts(other.usable) if each not in known)
            if outcome := self.settle([Goal(missing, {}, (0,), this.usable)], hypothesis, a.level):
                return outcome
        hypothesis = and_(hypothesis, a.usable, b.usable)
        alike = goals.alike_in_form(a, b)
        if hypothesis is False or (alike is not None and self.shows(alike, hypothesis)):
            return None
        if (claims := goals.same_lists(a, b)) is not None:
            return self.settle(claims, hypothesis, a.level)
        outcome = self.settle(alike or [Goal(False, {}, (0,))], hypothesis, a.level)
        return Fault(a.level, outcome.where, sure=False) if isinstance(outcome, Fault) else outcome


def _suspects(found: Starts) -> Iterator[Bool]:
    """Signs of a gap or of too many copies, where the grid does not wrap: a tile held twice, or astray."""
    level = found.level
    sides = zip(level.layout.keep(level.layout.grid), level.tile, level.shape)
    single = and_(
        logic.eq(level.sliced_grid, 1), *(logic.le(grid * tile, extent) for grid, tile, extent in sides)
    )
    for piece in found.pieces[:2]:
        box, present = found.domain(piece)
        digits: list[Term] = list(box)
        (also, *other), other_box = goals.twin([present, *piece.value], box)
        twice = and_(logic.all_equal(piece.value, other), not_(logic.all_equal(digits, list(other_box))))
        yield and_(single, present, also, inside({**box, **other_box}), twice)  # type: ignore[arg-type]
        yield and_(inside(box), not_(present))
    for goal in (*goals.in_bounds(found), *goals.aligned(found)):
        yield and_(not_(goal.formula), inside(goal.box))
