"""The tile starts that one path of a rule set gives a level, for an unknown id and round."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from xeprove.properties.layout import hooks
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.rounds import Piece
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.nonlinear.normalise import Box
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Term


def is_digit(term: Term) -> bool:
    """An id or a round, as opposed to a size. Only digits start at 0."""
    return term.range[0] == 0


@terms.recent
def of_sizes(term: Int) -> bool:
    return not any(map(is_digit, variables(term)))


@dataclass(frozen=True)
class Starts:
    rules: RuleSet
    path: str
    level: DistributionLevel
    id: Int
    evaluation: Evaluation

    @cached_property
    def alternatives(self) -> list[tuple[Bool, list[Piece]]]:
        """Sets of pieces, each for the sizes that meet its condition."""
        paths = [(when, pieces) for when, pieces, _ in self._paths]
        return paths if all(of_sizes(when) for when, _ in paths) else [(True, self.pieces)]

    @cached_property
    def pieces(self) -> list[Piece]:
        return [
            piece if when is True else replace(piece, guard=logic.and_(when, piece.guard))
            for when, each, _ in self._paths
            for piece in each
        ]

    @cached_property
    def length(self) -> Int | None:
        """How many starts an id has, where that has a closed form."""
        known = [logic.ite(when, size, 0) for when, _, size in self._paths if size is not None]
        return terms.total(known) if len(known) == len(self._paths) else None

    @cached_property
    def _paths(self) -> list[tuple[Bool, list[Piece], Int | None]]:
        return self.evaluation.starts(len(self.level.shape))

    @cached_property
    def usable(self) -> Bool:
        """What being defined asks of the sizes alone."""
        return logic.all_of(hazard.safe for hazard in self.evaluation.hazards if of_sizes(hazard.safe))

    @cached_property
    def signature(self) -> Hashable:
        """All that a proof can depend on, as an object that is quick to compare."""
        evaluation = self.evaluation
        pieces = tuple(tuple(vars(piece).values()) for piece in self.pieces)
        results = frozenset(evaluation.results)
        # A frozenset keeps its hash.
        return frozenset([(self.id, pieces, self.length, evaluation.safe, evaluation.loops, results)])

    @property
    def ids(self) -> Box:
        return {self.id: self.level.ids} if isinstance(self.id, Term) else {}

    def domain(self, piece: Piece) -> tuple[Box, Bool]:
        """The digits of a piece, and where among them it is present."""
        box, present = dict(self.ids), [piece.guard]
        for counter, count in zip(piece.counters, piece.counts):
            if of_sizes(count):
                box[counter] = count
            else:
                present.append(logic.lt(counter, count))
        return box, logic.all_of(present)


def starts(
    prover: Prover, rules: RuleSet, path: str, level: DistributionLevel, id: int | None = None
) -> Starts:
    """For the given id, or for any."""

    def compute() -> Starts:
        owner = (0 if level.ids == 1 else digit("id", level.ids)) if id is None else id
        return Starts(
            rules, path, level, owner, hooks.shared(prover, rules, path, level.layout, level.shape, owner)
        )

    return prover.remember(("starts", rules.name, rules.digest, path, level, id), compute)
