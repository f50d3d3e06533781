"""Turns a spec that is given as Python data into the nodes that YAML would give."""

from collections.abc import Mapping, Sequence
from itertools import count
from os import PathLike, fspath
from typing import SupportsIndex

from xeprove.frontends.spec.document import MAX_ITEMS, MAX_NESTING, MAX_NODES, MAX_SCALAR, Node
from xeprove.results.errors import InputError

_MAX_INTEGER = 10**70


def from_mapping(spec: Mapping[str, object], file: str) -> Node:
    """A check's line is its position in `checks`, counted from 1."""
    nodes = count(1)

    def convert(value: object, line: int, depth: int, is_checks: bool = False) -> Node:
        if next(nodes) > MAX_NODES:
            raise InputError(f"this has more than the limit of {MAX_NODES:,} values", file, line)
        if type(value) is int and abs(value) < _MAX_INTEGER:
            return Node(file, line, value, str(value))
        if depth > MAX_NESTING:
            raise InputError(f"this is nested deeper than the limit of {MAX_NESTING}", file, line)
        # The arrays and scalars of NumPy and PyTorch, which autotuners often hold.
        value = value.tolist() if hasattr(value, "tolist") else value
        # The plain types are named first, since the test for an abstract one is slow.
        if isinstance(value, (str, bytes)) or not isinstance(value, (list, dict, Mapping, Sequence)):
            return _scalar(value, file, line)
        if len(value) > MAX_ITEMS:
            raise InputError(f"this has more than the limit of {MAX_ITEMS:,} items", file, line)
        if isinstance(value, (list, Sequence)):
            items = [convert(each, n if is_checks else line, depth + 1) for n, each in enumerate(value, 1)]
            return Node(file, line, [item.value for item in items], items=items)
        entries = {
            str(key): convert(each, line, depth + 1, depth == 0 and key == "checks")
            for key, each in value.items()
        }
        data = {key: entry.value for key, entry in entries.items()}
        return Node(file, line, data, entries=entries, key_lines=dict.fromkeys(entries, line))

    return convert(spec, 1, 0)


def _scalar(value: object, file: str, line: int) -> Node:
    if value is None or isinstance(value, bool):
        return Node(file, line, value, "null" if value is None else str(value).lower())
    if isinstance(value, SupportsIndex):
        if abs(number := int(value)) >= _MAX_INTEGER:
            raise InputError("this number has more than the limit of 70 digits", file, line)
        return Node(file, line, number, str(number))
    if not isinstance(value, str | float | PathLike):
        raise InputError(
            f"a spec holds numbers, text, lists and mappings, not {type(value).__name__}", file, line
        )
    text = str(fspath(value) if isinstance(value, PathLike) else value)
    if len(text) > MAX_SCALAR:
        raise InputError(f"this value is longer than the limit of {MAX_SCALAR:,} characters", file, line)
    return Node(file, line, text, text)
