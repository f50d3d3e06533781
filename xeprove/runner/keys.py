"""Digests of what a verdict depends on, equal in every process and on every run."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from xeprove import time_limits
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import z3_version
from xeprove.smt.terms import Term
from xeprove.toolchain.opt import MlirOpt, installed

_LIBRARIES = ("lark", "ml_dtypes", "numpy", "sympy", "xdsl")
_LONG_TEXT = 1024
# A script that does nothing but start one program, directly or through a dynamic loader of its own.
_WORD = r"""(?:/[\w/.:+@,-]+|'/[^'$\n]*')"""
_LAUNCHER = re.compile(
    rf'#!/bin/(?:ba)?sh\nexec (?:({_WORD}) --library-path ({_WORD}) )?({_WORD}) "\$@"\n*'.encode()
)


class NoKeyError(Exception):
    """No digest would change whenever this value's meaning does."""


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


@cache
def engine_key() -> str:
    """Changes with any file of xeprove, and with the libraries that take part in a verdict."""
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
        is_long = type(value) is str and len(value) > _LONG_TEXT
        if not is_long and (value is None or type(value) in (bool, int, float, str)):
            return value
        if isinstance(value, Term | RuleSet | MlirOpt) or is_long:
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

    def _large(self, value: object) -> object:
        if isinstance(value, Term):
            # A variable's `data` holds its range.
            return value.op, self._plain(value.args), self._plain(value.data)
        if isinstance(value, RuleSet):
            return value.name, [[(part.file, part.text) for part in layer] for layer in value.layers]
        if isinstance(value, MlirOpt):
            # A tool that the user did not name gives way to another that can read the file.
            tools = installed(value.timeout) if value.is_default else []
            # A result names its compiler by path, and a link may later lead to another release.
            every = dict.fromkeys([value, *tools])
            return value.timeout, [(tool.path, _program(tool.path)) for tool in every]
        return value


def _program(path: str) -> list[tuple[str, int, int]]:
    """A compiler by the size and date of its files: its version does not change when it is rebuilt."""
    try:
        files, listing = [path], ["ldd", os.path.realpath(path)]
        if launcher := _LAUNCHER.fullmatch(_head(path)):
            loader, folders, path = ("".join(shlex.split(os.fsdecode(word))) for word in launcher.groups(b""))
            files += filter(None, [loader, path])
            listing = [loader, "--library-path", folders, "--list", path] if loader else ["ldd", path]
        if not all(_head(file).startswith(b"\x7fELF") for file in files[1:] or files):
            raise NoKeyError("any other script may run any compiler")
        linked = subprocess.run(listing, capture_output=True, timeout=time_limits.PROGRAM_INQUIRY).stdout
        files = [
            *map(os.path.realpath, files),
            *re.findall(r"(/.*) \(0x", os.fsdecode(linked).replace("=>", "\n")),
        ]
        return [(file, os.stat(file).st_size, os.stat(file).st_mtime_ns) for file in files]
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoKeyError(str(error)) from None


def _head(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(8192)
