"""Lists the solutions of a formula over a known box by halving intervals, with no solver."""

from collections.abc import Iterator, Mapping

from xeprove.smt.logic import Bool
from xeprove.smt.ranges import Range
from xeprove.smt.rewrite import Model, subterms
from xeprove.smt.terms import Term, TooLargeError, range_from, range_of

MAX_STEPS = 100_000

Spans = dict[Term, tuple[int, int]]


def solutions(formula: Bool, counts: Mapping[Term, int]) -> Iterator[Model]:
    """Every solution with each variable in [0, count), small ones tending to come first.

    Raises TooLargeError when the search takes too many steps.
    """
    nodes = list(subterms(formula))
    present = set(nodes)
    steps = 0

    def truth(spans: Spans) -> Range:
        nonlocal steps
        steps += 1
        if steps > MAX_STEPS:
            raise TooLargeError("the counterexample is too large to replay")
        if not isinstance(formula, Term):
            return formula, formula
        if all(low == high for each, (low, high) in spans.items() if each in present):
            holds = Model({each: low for each, (low, _) in spans.items()})[formula]
            return holds, holds
        ranges: dict[Term, Range] = dict(spans)
        for term in nodes:
            if term not in spans:
                ranges[term] = range_from(
                    term, [ranges[x] if isinstance(x, Term) else range_of(x) for x in term.args]
                )
        return ranges[formula]

    def halves(spans: Spans, each: Term) -> list[tuple[Spans, Range]]:
        low, high = spans[each]
        middle = (low + high) // 2
        parts = ({**spans, each: (low, middle)}, {**spans, each: (middle + 1, high)})
        return [(part, verdict) for part in parts if (verdict := truth(part))[1]]

    if any(count < 1 for count in counts.values()):
        return
    whole = {each: (0, count - 1) for each, count in counts.items()}
    waiting = [(whole, truth(whole))]
    while waiting:
        spans, (surely, maybe) = waiting.pop()
        if surely:
            yield from _points(spans)
        elif maybe:
            # Halve a variable that rules something out, or else the one with the fewest values.
            open_ = sorted(
                (x for x in spans if x in present and spans[x][0] < spans[x][1]),
                key=lambda x: spans[x][1] - spans[x][0],
            )
            best = halves(spans, open_[0])
            for each in open_[1:]:
                if len(best) == 2 and len(other := halves(spans, each)) < 2:
                    best = other
            waiting += reversed(best)


def _points(spans: Spans) -> Iterator[Model]:
    sizes = [high - low + 1 for low, high in spans.values()]
    index = 0
    while True:
        rest, values = index, {}
        for (each, (low, _)), size in zip(reversed(spans.items()), reversed(sizes)):
            rest, offset = divmod(rest, size)
            values[each] = low + offset
        if rest:
            return
        yield Model(values)
        index += 1
