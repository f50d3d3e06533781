"""Keeps iterators to Python's meaning.

Python runs a generator as its items are taken, and we run it when it is made. The two agree as long
as nothing that it reads changes in between, so a change is refused.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import is_

from xeprove.rules.lang.machine import Machine
from xeprove.rules.lang.values import List, Record, RefusedError, Repetition, Rounds, Value, is_iterator


def generated(
    machine: Machine, run: Callable[[], Sequence[Value]], inputs: Callable[[], list[Value]]
) -> Value:
    """The iterator over what `run` gives, which may be used only while `inputs` stay as they are now."""
    before = _contents(inputs())
    items = run()

    def current() -> Sequence[Value]:
        now = _contents(inputs())
        machine.spend(len(now) // 64)
        if len(now) != len(before) or not all(map(is_, now, before)):
            raise RefusedError(
                "something that this generator reads changes before it is used up; wrap it in list()"
            )
        return items

    if any(isinstance(item, Repetition) for item in items):
        return Rounds(tuple(items), True, current)
    made = machine.new_list(items)
    made.current = current
    return made


def refresh(value: Value) -> None:
    """Bring an iterator up to date with the lists that it runs over."""
    if isinstance(value, (List, Rounds)) and value.current:
        items = list(value.current())
        if isinstance(value, List):
            value[:] = items


def _contents(values: Iterable[Value]) -> list[Value]:
    """The values and all that is inside them. The end of each list is marked with None."""
    found, seen = list(values), set()
    for value in found:
        if isinstance(value, (List, tuple, Record)) and not is_iterator(value) and id(value) not in seen:
            seen.add(id(value))
            found += [*(value.fields.values() if isinstance(value, Record) else value), None]
    return found
