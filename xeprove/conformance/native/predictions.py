"""What a rule set says that the library will answer.

A hook is evaluated once for each form, with unknown sizes, and the resulting terms are then given numbers.
That is quick, and it tests the very terms that `prove` reasons about.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from xeprove.conformance.native.calls import Answer, LibraryCall
from xeprove.conformance.native.forms import ID, LAYOUT
from xeprove.conformance.native.sizes import Input, unknowns_of
from xeprove.properties.layout import hooks
from xeprove.properties.layout.hooks import DYNAMIC, MISSING_DATA, STATIC
from xeprove.properties.layout.placement import Point
from xeprove.properties.relations.answers import BY_ELEMENTS, answers, ask
from xeprove.properties.relations.answers import Answer as RuleAnswer
from xeprove.properties.relations.holdings import nested_starts
from xeprove.properties.relations.instances import MAX_COMPARED_IDS
from xeprove.properties.relations.questions import Question
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.compiled import compiled
from xeprove.smt.rewrite import variables
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import Layout

BY_STARTS = "compared_ids"
_MANY_INPUTS = 50
_MAX_LISTED = 2**20

Values = dict[Term, int]


@dataclass(frozen=True)
class Undefined:
    """The rule divides by zero or fails an assertion."""


@dataclass(frozen=True)
class Broken:
    """The rule is no valid Python on this input, or gives the wrong kind of thing."""

    cause: str


Prediction = Answer | Undefined | Broken


class _TooLongError(Exception):
    pass


class _NeedsNumbersError(Exception):
    """The hook's terms cannot be used, so it has to be run on the numbers of each input."""


def _check_length(length: int) -> None:
    """The library is asked only for lists that are far shorter."""
    if length > _MAX_LISTED:
        raise _TooLongError(f"it lists more than the limit of {_MAX_LISTED:,} tiles or elements")


def hooks_behind(subject: str) -> tuple[str, ...]:
    """The hooks that answer the questions about a layout, or about one relation."""
    if subject == LAYOUT:
        return "flatten", "delinearize", "accepts", MISSING_DATA, DYNAMIC, STATIC
    return (subject, BY_STARTS, BY_ELEMENTS) if subject == "compatible" else (subject,)


def evaluation_of(
    rules: RuleSet, hook: str, question: Question, id: Int = ID, unroll: bool = False
) -> Evaluation:
    if hook == MISSING_DATA:
        return rules.call(hook)
    if hook == "flatten":
        return hooks.flatten(rules, question.layout)
    if hook == "delinearize":
        return hooks.delinearize(rules, question.layout, id)
    if hook == "accepts":
        return hooks.accepts(rules, question.layout, question.shape)
    if hook in (DYNAMIC, STATIC):
        return hooks.coords(rules, hook, question.layout, question.shape, id, unroll)
    return ask(rules, question if hook == question.hook else replace(question, hook=hook, arguments={}))


class Predictor:
    """For `count` inputs of one form. With `unroll`, it has no unknowns and the hooks run on numbers."""

    def __init__(self, rules: RuleSet, form: Question, count: int = 1, unroll: bool = False) -> None:
        self._rules, self._form, self._unroll = rules, form, unroll
        self._unknowns = list(dict.fromkeys([*unknowns_of(form), ID]))
        self._known: dict[Hashable, Any] = {}
        # For a transform: the layout that each of its paths gives.
        self._claims: list[RuleAnswer] = []
        # A shape cast has a path for each way to match its shapes, so its terms pay only for many inputs.
        self._needs_numbers = form.hook == "infer_shape_cast" and count < _MANY_INPUTS

    def answer(self, call: LibraryCall, given: Input) -> Prediction:
        if self._unroll or not self._needs_numbers:
            try:
                return self._answer(call, given)
            except _TooLongError as error:
                return Broken(str(error))
            except (InputError, _NeedsNumbersError):
                if self._unroll:
                    raise
                self._needs_numbers = True
        return replayed(self._rules, call, given.question)

    def _answer(self, call: LibraryCall, given: Input) -> Prediction:
        hook, values = call.hook, given.values
        if hook in (DYNAMIC, STATIC):
            lists = tuple(self._starts(hook, 0, values, id) for id in call.arguments[1])
            return Undefined() if None in lists else lists
        if hook == "compatible":
            return self._compatible(given)
        if hook == "flatten":
            return self._numbers(hook, values, _some_numbers)
        if hook == "delinearize":
            id, rank = call.arguments[0][0], self._form.layout.rank
            return self._numbers(hook, values, lambda found: found.numbers(rank), id)
        if self._form.hook == LAYOUT or self._form.other:
            return self._holds(hook, values)
        return self._layout(values)

    def _function(self, roots: Sequence[Int], *counters: Term) -> Callable[..., tuple[Any, ...]]:
        unknowns = [*self._unknowns, *counters]
        if not any(isinstance(root, Term) for root in roots):
            return lambda *_: tuple(roots)
        if not set(unknowns).issuperset(variables(*roots)):
            raise _NeedsNumbersError
        return compiled(roots, unknowns)

    def _arguments(self, values: Values, id: int = 0) -> list[int]:
        return [id if each is ID else values[each] for each in self._unknowns]

    def _numbers(
        self, hook: str, values: Values, read: Callable[[Evaluation], Sequence[Int]], id: int = 0
    ) -> tuple[int, ...] | Undefined:
        """What `read` takes from the hook's result, as numbers."""
        if hook not in self._known:
            found = evaluation_of(self._rules, hook, self._form, id if self._unroll else ID)
            self._known[hook] = self._function([found.safe, *read(found)])
        is_safe, *numbers = self._known[hook](*self._arguments(values, id))
        return tuple(numbers) if is_safe else Undefined()

    def _holds(self, hook: str, values: Values) -> bool | Undefined:
        found = self._numbers(hook, values, lambda found: [found.holds()])
        return found if isinstance(found, Undefined) else bool(found[0])

    def _layout(self, values: Values) -> Layout | Undefined | None:
        def read(found: Evaluation) -> list[Int]:
            self._claims = answers(self._form, found)
            return [root for each in self._claims for root in (each.when, *each.other.sizes)]

        numbers = self._numbers(self._form.hook, values, read)
        if isinstance(numbers, Undefined):
            return numbers
        rest = iter(numbers)
        for each in self._claims:
            holds, layout = next(rest), each.other.map_sizes(lambda _: int(next(rest)))
            if holds:
                return layout
        return None

    def _starts(self, path: str, side: int, values: Values, id: int) -> tuple[Point, ...] | None:
        """The starts under the question's first or second layout, or None where they are undefined."""
        key = path, side, id if self._unroll else None
        if key not in self._known:
            form = replace(self._form, layout=self._form.other) if side and self._form.other else self._form
            found = evaluation_of(self._rules, path, form, id if self._unroll else ID, self._unroll)
            paths = found.starts(len(form.shape))
            self._known[key] = (
                self._function([found.safe]),
                [
                    (
                        self._function([when, *piece.counts]),
                        self._function([piece.guard, *piece.key, *piece.value], *piece.counters),
                        len(piece.key),
                    )
                    for when, pieces, _ in paths
                    for piece in pieces
                ],
            )
        is_safe, pieces = self._known[key]
        arguments, listed = self._arguments(values, id), []
        if not is_safe(*arguments)[0]:
            return None
        for loop, item, width in pieces:
            is_taken, *counts = loop(*arguments)
            _check_length(prod(counts) if is_taken else 0)
            if is_taken and min(counts, default=1) > 0:
                rows = (item(*arguments, *counters) for counters in product(*map(range, counts)))
                listed += [(row[1 : width + 1], row[width + 1 :]) for row in rows if row[0]]
        return tuple(start for _, start in sorted(listed))

    def _compatible(self, given: Input) -> bool | Undefined:
        """By the fields, or else by the static starts of as many ids as the rule set compares."""

        def count(found: Evaluation) -> list[Int]:
            claims = answers(replace(self._form, hook=BY_STARTS), found)
            return [root for each in claims for root in (each.when, each.compared) if root is not None]

        values, question = given.values, given.question
        if (by_fields := self._holds("compatible", values)) is not False:
            return by_fields
        counts = self._numbers(BY_STARTS, values, count)
        by_elements = self._holds(BY_ELEMENTS, values)
        if isinstance(counts, Undefined) or isinstance(by_elements, Undefined):
            return Undefined()
        compared = [number for holds, number in zip(counts[::2], counts[1::2]) if holds]
        layouts = [each for each in (question.layout, question.other) if each]
        sizes = [known(each.keep(each.tile)) for each in layouts if by_elements]
        _check_length(max(map(prod, sizes), default=0))
        tiles = [list(product(*map(range, each))) for each in sizes]
        for id in range(min(compared[0], MAX_COMPARED_IDS) if compared else 0):
            lists: list[Any] = [self._starts(STATIC, side, values, id) for side in (0, 1)]
            if None in lists:
                return Undefined()
            _check_length(max((len(starts) * len(tile) for starts, tile in zip(lists, tiles)), default=0))
            first, second = map(nested_starts, zip(lists, tiles)) if by_elements else lists
            if first != second:
                return False
        return bool(compared)


def _some_numbers(found: Evaluation) -> tuple[Int, ...]:
    first = found.paths[0][1] if found.paths else ()
    return found.numbers(len(first) if isinstance(first, tuple) else 0)


def replayed(rules: RuleSet, call: LibraryCall, question: Question) -> Prediction:
    """The prediction from a run of the hook on plain numbers."""
    try:
        return Predictor(rules, question, unroll=True).answer(call, Input(question, {}))
    except InputError as error:
        return Broken(str(error))
