"""Decides the properties of one level."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from xeprove.properties.layout import counts, goals, known_sizes, names
from xeprove.properties.layout.goal_prover import GoalProver
from xeprove.properties.layout.goals import INDEX_LIMIT
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import DistributionLevel, as_written
from xeprove.properties.layout.outcomes import PROVED, Outcome, Violation, first_failure
from xeprove.properties.layout.projections import projections
from xeprove.properties.layout.starts import Starts, starts
from xeprove.properties.obligation import NO_PROOF, Unknown
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool, and_, not_
from xeprove.smt.nonlinear.bounds import stays_below
from xeprove.smt.nonlinear.normalise import inside
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.solver import GaveUp
from xeprove.smt.terms import Int

# With unknown sizes, `defined` assumes that every size and the number of ids is below this.
SIZE_LIMIT = 2**31


@dataclass(frozen=True)
class OneLevel:
    goal_prover: GoalProver
    rules: RuleSet
    level: DistributionLevel
    hypothesis: Bool
    exclusive: bool

    @cached_property
    def dynamic(self) -> Starts:
        return starts(self.goal_prover.prover, self.rules, DYNAMIC, self.level)

    @cached_property
    def static(self) -> Starts:
        return starts(self.goal_prover.prover, self.rules, STATIC, self.level)

    @cached_property
    def _where_defined(self) -> Bool:
        return and_(self.hypothesis, self.dynamic.usable, self.static.usable)

    @cached_property
    def small(self) -> list[Int]:
        return [*self.level.layout.sizes, *self.level.shape, self.level.ids]

    @property
    def _is_a_level(self) -> bool:
        """`defined` speaks of the levels, and not of the attribute as written."""
        return as_written(self.level.layout, self.level.shape) is None

    def proof_key(self, name: str) -> Hashable:
        """Equal for two levels on which a proof of this property would be the same proof."""
        layout = self.level.layout
        if name == names.ORDER:
            return name, layout.grid, layout.effective_order, self.hypothesis, self.rules.digest
        return name, self._signature

    @cached_property
    def _signature(self) -> Hashable:
        level, layout = self.level, self.level.layout
        sizes = (layout.grid, level.tile, level.shape, layout.kept, self.hypothesis, self.exclusive)
        return sizes, self._is_a_level, self.dynamic.signature, self.static.signature

    def decide(self, name: str) -> Outcome:
        match name:
            case names.DEFINED:
                return first_failure(map(self._defined, (self.dynamic, self.static)))
            case names.ORDER:
                return self.goal_prover.decide(
                    [goals.inverts_order(self.rules, self.level)], self.hypothesis, self.level
                )
            case names.COVERAGE:
                return self._coverage()
            case names.IN_BOUNDS:
                return self.goal_prover.decide(goals.in_bounds(self.dynamic), self._where_defined, self.level)
            case names.NON_OVERLAP:
                return self._non_overlap()
        assert name == names.SAME_PATHS
        return self.goal_prover.same_lists(self.dynamic, self.static, self.hypothesis, self._is_a_level)

    def _defined(self, found: Starts) -> Outcome:
        safe = goals.in_every_round(found, found.evaluation.safe)
        outcome = self.goal_prover.decide(safe, self.hypothesis, self.level, found.path)
        if outcome != PROVED or (self.goal_prover.symbolic and self._in_range(found)):
            return outcome
        in_range = goals.in_every_round(found, goals.in_range(found.evaluation))
        if not self.goal_prover.symbolic:
            return self.goal_prover.decide(in_range, True, self.level, found.path)
        small = logic.all_of(logic.lt(size, SIZE_LIMIT) for size in self.small)
        return Unknown(
            NO_PROOF, tuple(and_(not_(goal.formula), inside(goal.box), small) for goal in in_range)
        )

    def _in_range(self, found: Starts) -> bool:
        prover, hypothesis = self.goal_prover.prover, and_(self.hypothesis, found.usable)
        for box, steps in goals.by_rounds(found, ((step[0], step) for step in found.evaluation.results)):
            signs = (logic.implies(guard, logic.le(0, x)) for guard, x in steps if terms.range_of(x)[0] < 0)
            if not always(prover, logic.all_of(signs), box, hypothesis):
                return False
            results = list({result: None for _, result in steps})
            if not stays_below(prover, results, INDEX_LIMIT, box, hypothesis, self.small, SIZE_LIMIT - 1):
                return False
        return True

    def _coverage(self) -> Outcome:
        # forall element < shape.  exists id, round.  covers(start(id, round), element)
        prover = self.goal_prover.prover
        for when, pieces in self.dynamic.alternatives:
            covered = partial(counts.covered, prover, hypothesis=and_(self._where_defined, when))
            if len(pieces) > 1 and any(
                all(map(covered, projections(prover, self.dynamic, [x]))) for x in pieces[:4]
            ):
                continue
            for projection in projections(prover, self.dynamic, pieces):
                if covered(projection):
                    continue
                if self.goal_prover.symbolic:
                    return Unknown(NO_PROOF, tuple(self._suspects()))
                missed = known_sizes.uncovered(prover, projection)
                if isinstance(missed, GaveUp):
                    return Unknown(f"Z3 gave up: {missed.reason}")
                if isinstance(missed, tuple):
                    element = dict(zip(projection.dims, missed))
                    return Violation(
                        self.level, tuple(element.get(dim, 0) for dim in range(len(self.level.shape)))
                    )
        return PROVED

    def _non_overlap(self) -> Outcome:
        outcome: Outcome = PROVED
        if not self.goal_prover.shows(goals.aligned(self.dynamic), self._where_defined):
            outcome = self.goal_prover.decide(
                goals.identical_or_disjoint(self.dynamic), self._where_defined, self.level
            )
        if isinstance(outcome, Violation):
            return outcome
        if isinstance(outcome, Unknown) and self.goal_prover.symbolic:
            return Unknown(NO_PROOF, (*outcome.suspects, *self._suspects()))
        return first_failure([self._copies(), outcome])

    def _copies(self) -> Outcome:
        # copies <= (sliced grid) * product of ceil(grid * tile / extent), or 1 if exclusive
        prover, level = self.goal_prover.prover, self.level
        sides = zip(level.grid, level.tile, level.shape)
        wraps = [1 if self.exclusive else terms.ceil_div(grid * tile, extent) for grid, tile, extent in sides]
        allowed = terms.product(wraps) * (1 if self.exclusive else level.sliced_grid)
        for when, pieces in self.dynamic.alternatives:
            hypothesis = and_(self._where_defined, when)
            # Leaving out the condition on a `yield` only adds copies.
            parts = projections(prover, self.dynamic, [replace(piece, guard=True) for piece in pieces])
            allowances = [terms.product(wraps[dim] for dim in part.dims) for part in parts]
            bounds = [counts.copies(prover, part, hypothesis, n) for part, n in zip(parts, allowances)]
            if self._within(bounds, allowances, allowed, hypothesis):
                continue
            if self.goal_prover.symbolic:
                return Unknown(NO_PROOF, tuple(self._suspects()))
            if any(piece.guard is not True for piece in pieces):
                parts = projections(prover, self.dynamic, pieces)
            worst = [
                known_sizes.most_copied(prover, part) if part.dims or not part.plain else None
                for part in parts
            ]
            most = [
                each.most if each else counts.copies(prover, part, True, 1)
                for each, part in zip(worst, parts, strict=True)
            ]
            if not self._within(most, [1] * len(most), allowed, True):
                start = {
                    dim: x
                    for part, each in zip(parts, worst)
                    if each
                    for dim, x in zip(part.dims, each.start)
                }
                assert isinstance(allowed, int)
                where = tuple(x for _, x in sorted(start.items()))
                return Violation(level, where, allowed=allowed, is_certain=None not in most)
        return PROVED

    def _within(
        self, bounds: Sequence[Int | None], allowances: Sequence[Int], allowed: Int, hypothesis: Bool
    ) -> bool:
        known = [bound for bound in bounds if bound is not None]
        if len(known) < len(bounds):
            return False
        # A part that is held once may as well use up its allowance, which is at least 1.
        if allowed == terms.product(n if bound == 1 else bound for bound, n in zip(known, allowances)):
            return True
        return always(self.goal_prover.prover, logic.le(terms.product(known), allowed), {}, hypothesis)

    def _suspects(self) -> Iterator[Bool]:
        """Signs of a gap or of too many copies: a tile misplaced, absent, or held twice with no wrap."""
        found, level = self.dynamic, self.level
        sides = zip(level.grid, level.tile, level.shape)
        single = and_(
            logic.eq(level.sliced_grid, 1), *(logic.le(grid * tile, size) for grid, tile, size in sides)
        )
        for piece in found.pieces[:2]:
            box, present = found.domain(piece)
            (also, *other), other_box = goals.primed([present, *piece.value], box)
            twice = and_(
                logic.all_equal(piece.value, other), not_(logic.all_equal(list(box), list(other_box)))
            )
            yield and_(single, present, also, inside({**box, **other_box}), twice)
            yield and_(inside(box), not_(present))
        for goal in (*goals.in_bounds(found), *goals.aligned(found)):
            yield and_(not_(goal.formula), inside(goal.box))
