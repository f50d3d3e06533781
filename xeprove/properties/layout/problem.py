"""Decides each property of one layout on one shape, whose sizes may be unknown.

For known sizes the answer is a proof or a violation. For unknown ones it is a proof or unknown, and
instances are then searched for by deciding them in turn.
"""

from functools import cached_property, partial

from xeprove.properties.layout import hooks, names
from xeprove.properties.layout.forms import unknown_sizes
from xeprove.properties.layout.goal_prover import GoalProver
from xeprove.properties.layout.goals import Goal
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import DistributionLevel, as_written, completed, levels
from xeprove.properties.layout.one_level import SIZE_LIMIT, OneLevel
from xeprove.properties.layout.outcomes import PROVED, Outcome, Violation, first_failure
from xeprove.properties.layout.starts import Starts, starts
from xeprove.properties.obligation import Unsupported
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, and_
from xeprove.smt.nonlinear.case_split import project
from xeprove.smt.rewrite import Model, substitute_all, variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Term, range_of, variable
from xeprove.xegpu.layout import Layout, Sizes


class LayoutProblem:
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
        self._alone: dict[DistributionLevel, OneLevel] = {}

    @property
    def goal_prover(self) -> GoalProver:
        return GoalProver(self.prover, bool(self.unknowns))

    def instance(self, model: Model) -> "LayoutProblem":
        layout = self.written.map_sizes(model.__getitem__)
        return LayoutProblem(
            self.prover, self.rules, layout, tuple(model.evaluate(self.shape)), exclusive=self.exclusive
        )

    def starts(self, path: str, level: DistributionLevel, rules: RuleSet | None = None) -> Starts:
        return starts(self.prover, rules or self.rules, path, level)

    def acceptance(self, rules: RuleSet | None = None) -> Evaluation:
        return hooks.shared(self.prover, rules or self.rules, "accepts", self.layout, self.shape)

    def accepted(self, rules: RuleSet | None = None) -> Bool:
        has_its_data = hooks.accepts_spelling(rules or self.rules, self.written)
        return and_(self.whole, has_its_data, self.acceptance(rules).holds())

    @cached_property
    def where_defined(self) -> Bool:
        return and_(self.assumed, self.usable)

    @cached_property
    def usable(self) -> Bool:
        """What `defined` asks of the sizes alone."""
        paths = (self.starts(path, level) for level in self.levels for path in (DYNAMIC, STATIC))
        return and_(self.whole, *(each.usable for each in paths))

    @property
    def is_small(self) -> bool:
        """The sizes are known, and they and the number of ids are below the limit that `defined` assumes."""
        quantities = [*self.layout.sizes, *self.shape, *(level.ids for level in self.levels)]
        return all(isinstance(each, int) and each < SIZE_LIMIT for each in quantities)

    def decide(self, name: str) -> Outcome:
        if name == names.ACCEPTED:
            return self.goal_prover.decide([Goal(self.accepted(), {}, ())], self.assumed, None)
        if name == names.FLATTENING:
            return PROVED if self._flattens else Violation()
        if name == names.DEFINED:
            outcome = self.goal_prover.decide([Goal(self.whole, {}, ())], self.assumed, None)
            if outcome != PROVED:
                return outcome
        extra = as_written(self.layout, self.shape) if name == names.SAME_PATHS else None
        return first_failure(self._on_level(name, level) for level in [*self.levels, *filter(None, [extra])])

    def proves(self, name: str) -> bool:
        return self.decide(name) == PROVED

    def is_defined(self) -> bool:
        """Shown to be defined. Unlike `decide`, this spends nothing on a counterexample."""
        goal_prover = GoalProver(self.prover, symbolic=True)
        each = (
            OneLevel(goal_prover, self.rules, level, self.assumed, self.exclusive) for level in self.levels
        )
        return self.whole is True and all(level.decide(names.DEFINED) == PROVED for level in each)

    def blame_flatten(self, error: InputError) -> Unsupported:
        """A wrong `flatten` may make other hooks fail outright. Any other failure is an error."""
        if self._flattens:
            raise error
        return Unsupported(f"with the wrong dimensions from flatten, {error.cause}")

    @property
    def _flattens(self) -> bool:
        layout = self.layout
        key = ("flattens", self.rules.digest, layout.rank, layout.slices)
        return self.prover.remember(
            key, lambda: hooks.flatten(self.rules, layout).paths == ((True, layout.kept),)
        )

    def _on_level(self, name: str, level: DistributionLevel) -> Outcome:
        # Most levels can be proved apart from the others, and one such proof serves many layouts.
        if level not in self._alone:
            self._alone[level] = self._apart(level)
        alone = self._alone[level]
        outcome: list[Outcome] = []

        def proved() -> bool:
            outcome.append(alone.decide(name))
            return outcome[0] == PROVED

        if self.prover.remember(alone.proof_key(name), proved):
            return PROVED
        if outcome and not self.unknowns:
            return outcome[0]
        hypothesis = self.where_defined if name in names.OF_TILES else self.assumed
        if name == names.DEFINED:
            hypothesis = and_(hypothesis, self.whole)
        return OneLevel(self.goal_prover, self.rules, level, hypothesis, self.exclusive).decide(name)

    def _apart(self, level: DistributionLevel) -> OneLevel:
        """The level under what is assumed of its own sizes, named as in every other level."""
        if not self.unknowns:
            return OneLevel(self.goal_prover, self.rules, level, True, self.exclusive)
        layout = level.layout
        sizes = (layout.grid, layout.tile, level.shape, layout.kept, layout.sizes)
        new, hypothesis = self.prover.remember(
            ("apart", self.assumed, *sizes), partial(_under_standard_names, level, self.assumed)
        )
        renamed = DistributionLevel(
            level.name, layout.map_sizes(new.__getitem__), tuple(new[size] for size in level.shape)
        )
        return OneLevel(self.goal_prover, self.rules, renamed, hypothesis, self.exclusive)


def _under_standard_names(level: DistributionLevel, assumed: Bool) -> tuple[dict[Int, Int], Bool]:
    """Each size of the level after renaming, and what is assumed of its grid, tile and shape alone."""
    layout, dims = level.layout, range(level.layout.rank)
    own = (*layout.grid, *layout.tile, *level.shape)
    standard = (*unknown_sizes("L", dims), *unknown_sizes("D", dims), *unknown_sizes("S", layout.kept))
    every = (*own, *layout.sizes)
    # Every unknown gets a new name, and no two get the same.
    renames: dict[Term, Int] = {
        each: variable(f"other{number}", *each.range) for number, each in enumerate(variables(*every))
    }
    for size, name in zip(own, standard):
        if isinstance(size, Term) and size in renames and size.range == range_of(name):
            renames[size] = name
    hypothesis, *sizes = substitute_all([project(assumed, variables(*own)), *every], renames)
    return dict(zip(every, sizes)), hypothesis
