"""Interval arithmetic. Every function returns a range that holds all possible results."""

from collections.abc import Iterable
from math import inf

# An end is an exact integer, or an infinity when the range is open on that side.
End = int | float
Range = tuple[End, End]

ANY: Range = (-inf, inf)

# Larger ends are widened, so that mixing them with an infinity cannot overflow a float.
_HUGE = 2**400
_TINY = -_HUGE


def _widened(low: End, high: End) -> Range:
    if _TINY < low < _HUGE and (high == inf or _TINY < high < _HUGE):
        return low, high
    return (-inf if low < _TINY else min(low, _HUGE), inf if high > _HUGE else max(high, _TINY))


def point(value: int) -> Range:
    return _widened(value, value)


def hull(a: Range, b: Range) -> Range:
    return min(a[0], b[0]), max(a[1], b[1])


def total(parts: Iterable[Range]) -> Range:
    low: End = 0
    high: End = 0
    for part in parts:
        low += part[0]
        high += part[1]
    return _widened(low, high)


def product(a: Range, b: Range) -> Range:
    if a[0] >= 0 and b[0] >= 0 and a[1] and b[1]:
        return _widened(a[0] * b[0], a[1] * b[1])
    ends = [x * y if x and y else 0 for x in a for y in b]
    return _widened(min(ends), max(ends))


def _floor(a: End, b: End) -> End:
    if isinstance(a, float):
        return a
    if isinstance(b, float):
        return 0 if a >= 0 else -1
    return a // b


def quotient(a: Range, b: Range) -> Range:
    if b[0] >= 1:
        return min(_floor(a[0], end) for end in b), max(_floor(a[1], end) for end in b)
    if a[0] >= 0 and b[0] >= 0:
        return 0, a[1]
    largest = max(abs(a[0]), abs(a[1]))
    return -largest, largest


def remainder(a: Range, b: Range) -> Range:
    if b[0] < 1:
        # x mod 0 is x, and a remainder takes the sign of its divisor.
        return hull(a, hull(b, (0, 0)))
    if b[0] == b[1] and isinstance(a[0], int) and isinstance(a[1], int) and a[0] // b[0] == a[1] // b[0]:
        return a[0] % b[0], a[1] % b[0]
    return 0, (min(a[1], b[1] - 1) if a[0] >= 0 else b[1] - 1)


def bitwise(op: str, a: Range, b: Range) -> Range:
    if op == "bitand" and (a[0] >= 0 or b[0] >= 0):
        return 0, min(high for low, high in (a, b) if low >= 0)
    largest = max(abs(end) for end in (*a, *b))
    top = 2 ** largest.bit_length() - 1 if isinstance(largest, int) else inf
    return (0 if a[0] >= 0 and b[0] >= 0 else -top - 1), top
