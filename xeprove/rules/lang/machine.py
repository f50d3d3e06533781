"""Runs a computation down every side of its unknown conditions, and joins the results.

A region is run once per path, with its writes undone in between. Paths that end in like states
are merged into one; the others are told apart by a decision of the enclosing region.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from xeprove.rules.lang.joins import Merger, Mutable, PathState, UnmergeableError, Writes
from xeprove.rules.lang.values import (
    NEVER_CHANGES,
    List,
    Namespace,
    Place,
    Range,
    RefusedError,
    RuleValueError,
    Value,
)
from xeprove.smt.logic import Bool, and_, choose, implies, not_, settled
from xeprove.smt.terms import Int, Term

MAX_STEPS = 200_000
MAX_ITEMS = 10_000


class Hazard(NamedTuple):
    """Something that must hold for the rule to mean anything, such as a divisor not being zero."""

    safe: Bool
    place: Place
    # A template for the values, saying what went wrong.
    what: str
    values: tuple[Int, ...]


class ArithmeticStep(NamedTuple):
    """One arithmetic step on sizes or ids, taken where the guard holds."""

    guard: Bool
    place: Place
    template: str
    operands: tuple[Int, ...]
    result: Int


# Among the reads, these say that the guard had an effect, and that two whole records were compared.
GUARD, WHOLE_RECORDS = "<guard>", "<records>"

# The counters and the counts of a loop over rounds.
Loop = tuple[tuple[Term, ...], tuple[Int, ...]]


class Log(NamedTuple):
    """What an evaluation, or one call in it, has met."""

    hazards: dict[Hazard, None]
    operations: dict[ArithmeticStep, None]
    # The names of the fields of records that were looked at.
    reads: set[str]
    loops: set[Loop]

    @staticmethod
    def empty() -> "Log":
        return Log({}, {}, set(), set())

    def extend(self, other: "Log") -> None:
        self.hazards.update(other.hazards)
        self.operations.update(other.operations)
        self.reads.update(other.reads)
        self.loops.update(other.loops)


class UndefinedError(Exception):
    """The current path has met a hazard for certain, and ends."""


@dataclass(slots=True)
class _Region:
    since: int
    script: list[bool]
    trail: list[tuple[Term, bool]] = field(default_factory=list)
    undo: Writes = field(default_factory=dict)


Paths = list[tuple[Bool, PathState]]


def _restore(target: Mutable, contents: Value) -> None:
    target.clear()
    if isinstance(target, Namespace):
        target.update(contents)
    else:
        target.extend(contents)


class Machine:
    def __init__(self, unroll: bool) -> None:
        self.unroll = unroll
        # The file and the line that are running.
        self.position = "", 0
        self._guard: Bool = True
        self.log = Log.empty()
        # The counters of the loops over rounds that are running, and when the innermost began.
        self.counters: tuple[Term, ...] = ()
        self.loop_start = 0
        self.clock = 0
        # How often rounds have been asked for.
        self.tilings = 0
        self.steps_left = MAX_STEPS * (10 if unroll else 1)
        self._regions: list[_Region] = []

    @property
    def place(self) -> Place:
        return Place(*self.position)

    @property
    def guard(self) -> Bool:
        """The condition under which this path runs. Whatever uses it is noted as depending on it."""
        self.log.reads.add(GUARD)
        return self._guard

    @guard.setter
    def guard(self, condition: Bool) -> None:
        self._guard = condition

    @property
    def context(self) -> tuple[Bool, tuple[Term, ...]]:
        return self._guard, self.counters

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise RefusedError(f"the rule takes more than the limit of {MAX_STEPS:,} steps")

    def make_room(self, items: int) -> None:
        if items > MAX_ITEMS:
            raise RefusedError(f"a list grows past the limit of {MAX_ITEMS:,} items")

    def new_list(self, items: Iterable[Value] = ()) -> List:
        made = List(items)
        made.current = None
        self.steps_left -= len(made)
        if len(made) > MAX_ITEMS or self.steps_left < 0:
            self.make_room(len(made))
            self.spend(0)
        self.clock = made.born = self.clock + 1
        return made

    def new_range(self, items: Iterable[Value]) -> Range:
        made = Range(self.new_list(items))
        made.born, made.current = NEVER_CHANGES, None
        return made

    def new_iterator(self, items: Callable[[], Iterable[Value]]) -> List:
        made = self.new_list(items())
        made.current = items
        return made

    def new_scope(self, parent: Namespace | None = None) -> Namespace:
        scope = Namespace()
        scope.parent = parent
        self.clock = scope.born = self.clock + 1
        return scope

    def touch(self, target: Mutable) -> None:
        """Call before changing a list or a scope."""
        if target.born == NEVER_CHANGES:
            raise RefusedError("this list cannot be changed; work on a copy")
        if target.born < self.loop_start:
            raise RefusedError(
                "a loop over tile_offsets is never unrolled, so it cannot change a list made before it, "
                "except by appending to a new list that is not read until it is complete"
            )
        for region in reversed(self._regions):
            if target.born >= region.since:
                break
            if id(target) not in region.undo:
                self.spend(len(target) // 16)
                region.undo[id(target)] = target, target.copy()

    def require(self, safe: Bool, what: str, *values: Int) -> None:
        safe = settled(safe)
        if safe is not True:
            self.log.hazards[Hazard(implies(self.guard, safe), self.place, what, values)] = None
        if safe is False:
            raise UndefinedError

    def decide(self, condition: Bool) -> bool:
        """Which way this path goes."""
        condition = settled(condition)
        if not isinstance(condition, Term):
            return condition
        for answer, opposite in ((True, not_(condition)), (False, condition)):
            if and_(self.guard, opposite) is False:
                return answer
        self.spend(20)
        region = self._regions[-1]
        taken = len(region.trail)
        answer = region.script[taken] if taken < len(region.script) else True
        region.trail.append((condition, answer))
        self.guard = and_(self.guard, condition if answer else not_(condition))
        return answer

    def merged(self, body: Callable[[], Value]) -> Value:
        """The value and the writes of `body`, over all its paths."""
        return self.follow(self.paths(body))

    def follow(self, paths: Paths) -> Value:
        """Go on along one of the paths, with its writes applied."""
        if not paths:
            raise UndefinedError
        outcome = next((each for when, each in paths[:-1] if self.decide(when)), paths[-1][1])
        for target, contents in outcome.writes.values():
            self.touch(target)
            _restore(target, contents)
        return outcome.value

    def paths(self, body: Callable[[], Value]) -> Paths:
        """The outcomes of `body` that cannot be merged, each with its condition. No write is applied."""
        self.clock += 1
        return self._explore(body, _Region(self.clock, []))

    def _explore(self, body: Callable[[], Value], region: _Region) -> Paths:
        paths = self._run(body, region)
        if not region.trail:
            return paths
        for depth in reversed(range(len(region.script), len(region.trail))):
            script = [*(answer for _, answer in region.trail[:depth]), False]
            others = self._explore(body, _Region(region.since, script))
            paths = self._join(region.trail[depth][0], paths, others, region.since)
        return paths

    def _run(self, body: Callable[[], Value], region: _Region) -> Paths:
        guard = self._guard
        self._regions.append(region)
        try:
            value = body()
            writes = {key: (target, target.copy()) for key, (target, _) in region.undo.items()}
            return [(True, PathState(value, writes))]
        except UndefinedError:
            return []
        except RuleValueError as error:
            # Under an unknown condition the line may never run, so it is a hazard and not an error.
            if not any(each.trail for each in self._regions):
                raise
            what = str(error).replace("{", "{{").replace("}", "}}")
            self.log.hazards[Hazard(not_(self.guard), self.place, what, ())] = None
            return []
        finally:
            self._regions.pop()
            self._guard = guard
            for target, contents in region.undo.values():
                _restore(target, contents)

    def _join(self, condition: Term, then: Paths, otherwise: Paths, since: int) -> Paths:
        joined: Paths = []
        otherwise = list(otherwise)
        for when, left in then:
            for position, (other_when, right) in enumerate(otherwise):
                self.spend(5)
                try:
                    outcome = Merger(condition, since, self.new_list).outcomes(left, right)
                except UnmergeableError:
                    continue
                joined.append((choose(condition, when, other_when), outcome))
                del otherwise[position]
                break
            else:
                joined.append((and_(condition, when), left))
        return joined + [(and_(not_(condition), when), right) for when, right in otherwise]
