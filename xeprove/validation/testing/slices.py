"""Cuts both programs down to the ops that feed one wrong cell, each with the values that it had."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf

from xeprove.ir.core import Op, Type, Value
from xeprove.ir.printer import in_brief
from xeprove.results.counterexample import Step, Trace
from xeprove.semantics.effects import Access
from xeprove.semantics.values import InexactError, Scalar, Thread, Vector
from xeprove.validation.testing.differential import Difference, RunComparison
from xeprove.validation.testing.runs import Run
from xeprove.validation.testing.steps import Write

_MAX_OPS = 32
_MAX_ELEMENTS = 2

Show = Callable[[Scalar, Type], object]


def slices(run: RunComparison, found: Difference, diverging: Op, show: Show) -> tuple[Trace, ...]:
    """Values are computed on demand, so a fresh run that is asked for one cell touches only what feeds it."""
    fresh = RunComparison(run.pair, run.trial, run.prover, inf)
    sides = (
        ("before the pass", run.source, fresh.source, found.source),
        ("after the pass", run.target, fresh.target, found.culprit),
    )
    traces = []
    for title, old, new, write in sides:
        if found.output:
            root, thread = _ask_output(fresh, new, found)
        elif write:
            root, thread = _ask_write(new, old.times[write.access].effects, write), write.thread
        else:
            continue
        traces.append(_Slice(new, thread, show).trace(title, root, diverging))
    return tuple(traces)


def _ask_write(run: Run, position: int, write: Write) -> Op:
    access = run.effects[position]
    assert isinstance(access, Access)
    with suppress(InexactError):
        access.footprint.cell(write.thread, write.position)
        if access.value:
            access.value.at(write.thread, write.position)
    return access.op


def _ask_output(fresh: RunComparison, run: Run, found: Difference) -> tuple[Op, Thread]:
    assert found.output
    fresh.again(found)
    position, thread = found.output
    counterparts = {old.op: new.op for old, new in fresh.opaque_ops or ()}
    op = fresh.outputs[position].op
    if run is fresh.target:
        op = counterparts.get(op, run.program.function.body.ops[-1])
    return op, run.program.thread(thread)


class _Slice:
    def __init__(self, run: Run, thread: Thread, show: Show) -> None:
        self.run = run
        self.thread = thread
        self.show = show
        function = run.program.function
        self.ops = list(function.walk())[1:]
        self.parents = {value: op for op in self.ops for value in _region_arguments(op)}
        self.names = dict(zip(function.body.arguments, run.program.names))
        for number, value in enumerate(v for op in self.ops for v in (*op.results, *_region_arguments(op))):
            literal = _literal(value)
            self.names[value] = f"%{number}" if literal is None else str(literal)

    def trace(self, title: str, root: Op, diverging: Op) -> Trace:
        stores = [
            each.op for made in self.run.stores.values() for each in made if each.value and each.value.known
        ]
        feeding = self._feeding([root, *stores])
        # If there are too many, data comes before indices, and what the diverging op became before the rest.
        suspects = [op for op in feeding if (op.line, op.column) == (diverging.line, diverging.column)]
        data = [op for op in (*suspects, *feeding) if any(value.type.shape for value in op.results)]
        ranked = [root, *list(dict.fromkeys(data))[: _MAX_OPS // 2], *self._feeding(suspects), *feeding]
        kept = set(list(dict.fromkeys(ranked))[:_MAX_OPS])
        count = f"{len(kept)} of the {len(feeding)} ops" if len(kept) < len(feeding) else "the ops"
        steps = (
            Step("", op.line, in_brief(op, self.names), self._values(op)) for op in self.ops if op in kept
        )
        return Trace(f"{title}: {count} that feed it", tuple(steps))

    def _feeding(self, roots: Sequence[Op]) -> list[Op]:
        """The roots and the ops whose values they were computed from, nearest first."""
        found, pending = dict.fromkeys(roots), deque(roots)
        while pending:
            op = pending.popleft()
            yielded = (
                v
                for region in op.regions
                for block in region
                for last in block.ops[-1:]
                for v in last.operands
            )
            for value in (*op.operands, *yielded):
                maker = value.op or self.parents.get(value)
                is_touched = value.op is None or any(each.known for each in self.run.made.get(value, ()))
                if maker and maker not in found and is_touched and _literal(value) is None:
                    found[maker] = None
                    pending.append(maker)
        return list(found)

    def _values(self, op: Op) -> str:
        elements = list(dict.fromkeys(text for value in op.results for text in self._elements(value)))
        more = f" and {len(elements) - _MAX_ELEMENTS} more" if len(elements) > _MAX_ELEMENTS else ""
        return ", ".join(elements[:_MAX_ELEMENTS]) + more

    def _elements(self, value: Value) -> Iterator[str]:
        """Those of the thread that goes wrong, or else those of the others that it depends on."""
        vectors = [each for each in self.run.made.get(value, ()) if isinstance(each, Vector)]
        known = [(*key, x) for each in vectors for key, x in each.known.items() if isinstance(x, Scalar)]
        own = [entry for entry in known if entry[0] == self.thread]
        for thread, index, element in own or known:
            whose = ""
            if thread.subgroup != self.thread.subgroup:
                whose = f" in subgroup {thread.subgroup}"
            elif thread.lane != self.thread.lane:
                whose = f" in lane {thread.lane}"
            place = f"{self.names[value]}{list(index) if index else ''}"
            yield f"{place} = {self.show(element, value.type.scalar)}{whose}"


def _region_arguments(op: Op) -> list[Value]:
    return [value for region in op.regions for block in region for value in block.arguments]


def _literal(value: Value) -> int | float | None:
    """A scalar constant is written where it is used."""
    number = value.op.attributes.get("value") if value.op and value.op.name.endswith(".constant") else None
    return number if isinstance(number, int | float) else None
