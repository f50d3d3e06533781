"""Keeps verdicts between runs.

An entry is a checksum and a line of JSON. Reading one can build only the classes listed here, so a
cache that others can write to never runs their code.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import Enum
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, TypeVar

from xeprove.results.counterexample import Cell, Counterexample, OwnershipMap, Step, Trace
from xeprove.results.errors import InputError, InternalError
from xeprove.results.verdict import Finding, PassResult, Report, Result, Verdict
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings

T = TypeVar("T")

_CLASSES: dict[str, Any] = {}
_DEPEND_ON_LOAD = (Verdict.UNKNOWN, Verdict.COMPILER_CRASHED)


@dataclass(frozen=True)
class TaskResult(Generic[T]):
    """The result of a task that knows whether another run would give the same. Only then is it cached."""

    value: T
    is_repeatable: bool


def register_classes(*classes: type) -> None:
    """Let entries hold these enums and plain dataclasses."""
    _CLASSES.update({kind.__name__: kind for kind in classes})


register_classes(Report, Result, Finding, PassResult, Verdict, TaskResult)
register_classes(Counterexample, Trace, Step, OwnershipMap, Cell)


class _NotCachedError(Exception):
    pass


class Cache:
    """The folder that `settings.cache` names. Without one, every key is None and nothing is kept."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._writable = True
        if settings.cache:
            # Keys need the toolchain, which a run without a cache should not have to import.
            from xeprove.runner.keys import Keys

            self._keys = Keys()

    def key(self, *inputs: object) -> str | None:
        if not self._settings.cache:
            return None
        from xeprove.runner.keys import NoKeyError

        try:
            return self._keys.key((float(self._settings.timeout), inputs))
        except (NoKeyError, RecursionError):
            return None

    def read(self, key: str | None, is_known: Callable[[Any], bool] = lambda _: False) -> Any:
        """What was kept, or None. With --emit-smt nothing is, since the queries must be asked again.

        A timeout or a crash can come of a busy machine, so it is a miss unless `is_known` vouches for it.
        """

        def decoded(tagged: dict[str, Any]) -> Any:
            value = _decoded(tagged)
            if isinstance(value, Finding) and value.verdict in _DEPEND_ON_LOAD and not is_known(value):
                raise _NotCachedError
            return value

        if key is None or self._settings.emit_smt:
            return None
        try:
            checksum, _, body = self._path(key).read_text("ascii").partition("\n")
            hook = _decoded if body.startswith('{"TaskResult"') else decoded
            return json.loads(body, object_hook=hook) if checksum == _checksum(key, body) else None
        except (OSError, ValueError, TypeError, KeyError, RecursionError, InternalError, _NotCachedError):
            return None

    def write(self, key: str | None, value: object) -> None:
        if key is None or not self._writable or (isinstance(value, TaskResult) and not value.is_repeatable):
            return
        try:
            body = json.dumps(_encoded(value), separators=(",", ":"))
            write_whole(self._path(key), f"{_checksum(key, body)}\n{body}")
        except _NotCachedError:
            pass
        except InputError as error:
            from logging import getLogger

            self._writable = False
            getLogger("xeprove").warning("xeprove: warning: the cache %s", error.cause)

    def _path(self, key: str) -> Path:
        return Path(self._settings.cache or "", key[:2], key[2:])


def _checksum(key: str, body: str) -> str:
    return sha256(f"{key}{body}".encode()).hexdigest()


def _encoded(value: Any) -> Any:
    """A tuple is {"tuple": [...]}, and so on for all that JSON lacks."""
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is list:
        return list(map(_encoded, value))
    if kind is tuple:
        return {"tuple": _encoded(list(value))}
    if kind is dict:
        return {"dict": _encoded([list(pair) for pair in value.items()])}
    if _CLASSES.get(kind.__name__) is not kind:
        raise _NotCachedError
    if isinstance(value, Enum):
        return {kind.__name__: value.value}
    return {kind.__name__: [_encoded(getattr(value, field.name)) for field in fields(value)]}


def _decoded(tagged: dict[str, Any]) -> Any:
    ((name, content),) = tagged.items()
    kind: Any = _CLASSES.get(name) or {"tuple": tuple, "dict": dict}[name]
    if not hasattr(kind, "__dataclass_fields__"):
        return kind(content)
    return kind(**{field.name: value for field, value in zip(fields(kind), content, strict=True)})
