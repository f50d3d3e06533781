"""Cases and errors. One piece of code states an error over unknowns and replays it on integers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Protocol, TypeVar, cast

from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.values import is_number
from xeprove.smt.logic import Bool, all_of, not_, or_
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.terms import Int, Term, apply

T = TypeVar("T")


class AccessCase(Protocol):
    """A frozen dataclass: a rule set, an input, and one element of the access. Numbers may be unknown."""

    @property
    def rules(self) -> RuleSet: ...

    @property
    def given(self) -> Bool:
        """What is assumed of the unknowns."""

    @property
    def simple_inputs(self) -> Sequence[Bool]:
        """Kinds of input that make a counterexample easy to read, the best first."""

    def spec(self) -> dict[str, object]:
        """The keys of the check that states a case with no unknowns."""


@dataclass(frozen=True)
class Call:
    """One call of a hook, to be traced in a counterexample."""

    title: str
    rules: RuleSet
    evaluation: Evaluation

    @property
    def number(self) -> Int:
        """A result that is always one number. It means nothing unless the call is defined."""
        if not all(is_number(value) for _, value in self.evaluation.paths):
            raise self.evaluation.wrong("a number")
        paths = tuple((when, (value,)) for when, value in self.evaluation.paths)
        return replace(self.evaluation, paths=paths).numbers(1)[0]


@dataclass(frozen=True)
class ErrorCondition:
    """One way in which a property fails."""

    wrong: Bool
    # The message and then any notes. It is called only on a case with no unknowns.
    explain: Callable[[], Sequence[str]]
    # The calls that `wrong` rests on. It is also an error if one of them is undefined.
    calls: Sequence[Call] = ()
    # A further premise. It must not rest on `calls`.
    where: Bool = True
    # Kept in a counterexample where they can be.
    prefer: Sequence[Bool] = ()
    # Shown in a counterexample, and made small in it.
    values: Mapping[str, object] = field(default_factory=dict)

    @property
    def occurs(self) -> Bool:
        return or_(self.wrong, not_(all_of(call.evaluation.safe for call in self.calls)))


NO_ERROR = ErrorCondition(False, list)


@dataclass(frozen=True)
class Arbitrary:
    """An uninterpreted function of one integer. A model fixes it at some points."""

    name: str
    low: int | float
    high: int | float
    # What it is elsewhere, once it is fixed: start + step * argument.
    start: int
    step: int
    points: tuple[tuple[int, int], ...] | None = None

    def __call__(self, argument: Int) -> Int:
        if self.points is None:
            return apply(self.name, [argument], self.low, self.high)
        return next((value for at, value in self.points if at == argument), self.usual(argument))

    def usual(self, argument: Int) -> Int:
        return self.start + self.step * argument


def grounded(value: T, model: Model) -> T:
    """A copy in which every unknown has the model's value."""
    result: object = value
    if isinstance(value, Term):
        result = model[value]
    elif isinstance(value, Arbitrary):
        points = [(args[0], at) for (key, args), at in model.tables.items() if key[0] == value.name]
        result = replace(value, points=tuple(sorted(points)))
    elif isinstance(value, tuple):
        result = tuple(grounded(item, model) for item in value)
    elif is_dataclass(value) and not isinstance(value, type):
        result = replace(
            value, **{each.name: grounded(getattr(value, each.name), model) for each in fields(value)}
        )
    return cast(T, result)


def terms_in(value: object) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from terms_in(item)
    elif is_dataclass(value):
        for each in fields(value):
            yield from terms_in(getattr(value, each.name))


def unknowns(value: object) -> list[Term]:
    """In the order of the fields, which is the order in which a counterexample is shrunk."""
    return variables(*terms_in(value))
