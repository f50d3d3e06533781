"""The gate's baseline: what it holds, and its file."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import LIBRARY, Result, Verdict
from xeprove.rules.loader import SHIPPED

T = TypeVar("T")

FORMAT = 1
MAX_BYTES = 256 * 2**20
_NOT_PATHS = (*SHIPPED, LIBRARY)

# A file, a check in it, and a property.
Key = tuple[str, str, str]
# The files of a rule set with their texts, layer by layer from the base.
Layers = tuple[tuple[tuple[str, str], ...], ...]


@dataclass(frozen=True, order=True)
class Entry:
    verdict: Verdict
    # What `expect:` names, if the verdict differs from it.
    expected: str = ""
    # The counterexample's input, kept where checks share a name, so that one cannot pass for another.
    witness: str = ""

    @staticmethod
    def of(result: Result, witnessed: bool) -> "Entry":
        differs = result.expected not in (None, result.verdict)
        values = result.counterexample.values if witnessed and result.counterexample else {}
        witness = " on ".join(str(values[name]) for name in ("layout", "shape") if name in values)
        return Entry(result.verdict, str(result.expected) if differs else "", witness)


@dataclass(frozen=True)
class GateScope:
    """How much the gate was asked to prove."""

    max_rank: int
    groups: tuple[str, ...]
    passes: tuple[str, ...]
    # The rule set that overrides each file's own, or "".
    rules: str
    # The number of random inputs that the compiler's own functions get, or 0 without --native.
    native: int = 0


@dataclass(frozen=True)
class Baseline:
    scope: GateScope
    entries: Mapping[Key, Sequence[Entry]]
    rules: Mapping[str, Layers]


class Paths:
    """A baseline names each file by its path from the baseline's own folder."""

    def __init__(self, baseline: str | Path) -> None:
        self._folder = os.path.dirname(os.path.realpath(baseline))
        self._stored: dict[str, str] = {}

    def stored(self, file: str) -> str:
        if file not in self._stored:
            # The folder's links are followed and the file's own is not, as two links may share a target.
            real = os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
            relative = Path(os.path.relpath(real, self._folder)).as_posix()
            self._stored[file] = file if file in _NOT_PATHS else relative
        return self._stored[file]

    def shown(self, stored: str) -> str:
        return stored if stored in _NOT_PATHS else os.path.relpath(os.path.join(self._folder, stored))

    def key(self, result: Result) -> Key:
        return self.stored(result.file), result.check, result.property


def entries_of(results: Sequence[Result], paths: Paths) -> dict[Key, list[Entry]]:
    counts = Counter(map(paths.key, results))
    entries: dict[Key, list[Entry]] = {}
    for result in results:
        key = paths.key(result)
        entries.setdefault(key, []).append(Entry.of(result, witnessed=counts[key] > 1))
    return entries


def baseline_text(baseline: Baseline) -> str:
    results: dict[str, dict[str, dict[str, object]]] = {}
    for (file, check, name), entries in baseline.entries.items():
        written = [_entry_json(entry) for entry in sorted(entries)]
        results.setdefault(file, {}).setdefault(check, {})[name] = written if written[1:] else written[0]
    parts = [part for layers in baseline.rules.values() for layer in layers for part in layer]
    document = {
        "format": FORMAT,
        "scope": {name: value for name, value in asdict(baseline.scope).items() if value != 0},
        "results": results,
        "rules": {
            name: [[file for file, _ in layer] for layer in layers] for name, layers in baseline.rules.items()
        },
        # Line by line, so that a review shows what changed.
        "sources": {file: text.split("\n") for file, text in parts},
    }
    return json.dumps(document, indent=2, sort_keys=True, ensure_ascii=False) + "\n"


def _entry_json(entry: Entry) -> object:
    fields = {name: value for name, value in asdict(entry).items() if value}
    return fields if len(fields) > 1 else entry.verdict


def damaged(file: str | Path, cause: str, line: int | None = None) -> InputError:
    advice = "restore it from version control, or delete it and run with --update"
    return InputError(f"the baseline is damaged ({cause}); {advice}", str(file), line)


def read_baseline(file: str | Path) -> Baseline:
    try:
        document = json.loads(read_text(file, MAX_BYTES), object_pairs_hook=_without_repeats)
        if (format := _typed(_typed(document, dict)["format"], int)) != FORMAT:
            raise InputError(f"the baseline has format {format}, and this xeprove reads {FORMAT}", str(file))
        return _baseline(document)
    except json.JSONDecodeError as error:
        raise damaged(file, f"not JSON: {error.msg}", error.lineno) from None
    except KeyError as error:
        raise damaged(file, f"{error} is missing") from None
    except (ValueError, RecursionError) as error:
        raise damaged(file, str(error)) from None


def _baseline(document: dict[str, Any]) -> Baseline:
    given = _typed(document["scope"], dict)
    scope = GateScope(
        _typed(given["max_rank"], int),
        _texts(given["groups"]),
        _texts(given["passes"]),
        _typed(given["rules"], str),
        _typed(given.get("native", 0), int),
    )
    entries = {
        (file, check, name): [
            _entry(each) for each in (_nonempty(kept, list) if type(kept) is list else [kept])
        ]
        for file, checks in _nonempty(document["results"], dict).items()
        for check, properties in _nonempty(checks, dict).items()
        for name, kept in _nonempty(properties, dict).items()
    }
    sources = {file: "\n".join(_texts(lines)) for file, lines in _typed(document["sources"], dict).items()}
    rules = {
        name: tuple(
            tuple((file, sources[file]) for file in _texts(_nonempty(layer, list)))
            for layer in _nonempty(layers, list)
        )
        for name, layers in _typed(document["rules"], dict).items()
    }
    return Baseline(scope, entries, rules)


def _entry(kept: object) -> Entry:
    fields: dict[str, Any] = kept if isinstance(kept, dict) else {"verdict": kept}
    expected, witness = _texts([fields.get("expected", ""), fields.get("witness", "")])
    return Entry(Verdict(fields["verdict"]), expected, witness)


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"'{key}' stands twice")
        mapping[key] = value
    return mapping


def _typed(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(f"{json.dumps(value):.40} is not of type {kind.__name__}")
    return value


def _nonempty(value: object, kind: type[T]) -> T:
    if not (found := _typed(value, kind)):
        raise ValueError("a part of it is empty")
    return found


def _texts(value: object) -> tuple[str, ...]:
    return tuple(_typed(each, str) for each in _typed(value, list))
