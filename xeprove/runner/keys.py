"""Digests of what a verdict depends on, equal in every process and on every run."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from hashlib import sha256
from pathlib import Path

from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import z3_version
from xeprove.smt.terms import Term
from xeprove.toolchain.opt import MlirOpt

_LIBRARIES = ("lark", "sympy", "xdsl")


class NoKeyError(Exception):
    """No digest would change whenever this value's meaning does."""


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


@cache
def engine_key() -> str:
    """Changes with any file of xeprove, and with the libraries that take part in a verdict."""
    from importlib.metadata import version

    root = Path(__file__).parents[1]
    files = sorted(path for path in root.rglob("*.*") if path.suffix in (".py", ".lark", ".yaml", ".json"))
    sources = [(path.relative_to(root).as_posix(), sha256(path.read_bytes()).hexdigest()) for path in files]
    return digest((sources, z3_version(), sys.version_info[:2], [version(name) for name in _LIBRARIES]))


class Keys:
    """Works out keys, and remembers those of the large parts that many tasks share."""

    def __init__(self) -> None:
        self._known: dict[object, str] = {}
        self._visited: dict[object, int] = {}

    def key(self, value: object) -> str:
        self._visited = {}
        return digest((engine_key(), self._plain(value)))

    def _plain(self, value: object) -> object:
        """The value as nested tuples of strings and numbers, whose `repr` leaves nothing out."""
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Term | RuleSet | MlirOpt):
            if value not in self._known:
                self._known[value] = digest(self._large(value))
            return "digest", self._known[value]
        kind = f"{type(value).__module__}.{type(value).__qualname__}"
        if isinstance(value, Enum):
            return kind, value.name
        if isinstance(value, tuple | list):
            return kind, *map(self._plain, value)
        if isinstance(value, Mapping):
            return kind, *map(self._plain, value.items())
        if isinstance(value, frozenset | set):
            return kind, *sorted(map(self._plain, value), key=ascii)
        if is_dataclass(value) and not isinstance(value, type):
            # Objects that are compared by identity, as a kernel's ops and values are, form a graph.
            if type(value).__eq__ is object.__eq__:
                if value in self._visited:
                    return "visited", self._visited[value]
                self._visited[value] = len(self._visited)
            return kind, *(self._plain(getattr(value, field.name)) for field in fields(value))
        raise NoKeyError(kind)

    def _large(self, value: Term | RuleSet | MlirOpt) -> object:
        if isinstance(value, Term):
            # A variable's `data` holds its range.
            return value.op, self._plain(value.args), self._plain(value.data)
        if isinstance(value, RuleSet):
            return value.name, [[(part.file, part.text) for part in layer] for layer in value.layers]
        return value.timeout, _program(value.path)


def _program(path: str) -> list[tuple[str, int, int]]:
    """A compiler by the size and date of its files: its version does not change when it is rebuilt."""
    try:
        with open(path, "rb") as program:
            if program.read(4) != b"\x7fELF":
                raise NoKeyError("a script may run any compiler")
        linked = subprocess.run(["ldd", os.path.realpath(path)], capture_output=True, timeout=20).stdout
        files = [os.path.realpath(path), *re.findall(r"(/.*) \(0x", os.fsdecode(linked))]
        return [(file, os.stat(file).st_size, os.stat(file).st_mtime_ns) for file in files]
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoKeyError(str(error)) from None
