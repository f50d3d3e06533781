"""A guard as a formula, as C++ in upstream's names, and as a rule file."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby

from xeprove.properties.guards.conditions import EXTENT, Condition, Scope
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.xegpu.layout import SIZE_FIELDS

_IMPORTED = ("prod", "replace", "tile_offsets")


def _by_scope(guard: Sequence[Condition]) -> Iterator[tuple[Scope, list[Condition]]]:
    return ((scope, list(each)) for scope, each in groupby(guard, key=lambda each: each.scope))


def _joined(conditions: Sequence[Condition], spell: Callable[[str], str], both: str, either: str) -> str:
    parts = [f" {either} ".join(each.text(spell) for each in condition.choices) for condition in conditions]
    return f" {both} ".join(f"({part})" if len(parts) > 1 and either in part else part for part in parts)


def _indexed(name: str) -> str:
    return f"{name}[i]"


def formula(guard: Sequence[Condition]) -> list[str]:
    lines = []
    for scope, conditions in _by_scope(guard):
        line = f"{scope.layouts}: {_joined(conditions, _indexed, 'and', 'or')}"
        sources = ", or else ".join((*scope.above, "the shape"))
        lines.append(f"{line}, where {EXTENT} is {sources}" if EXTENT in line else line)
    return lines


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def cpp(guard: Sequence[Condition]) -> list[str]:
    """Statements for a function that has a DistributeLayoutAttr `layout` and an ArrayRef `shape`."""
    tests = []
    for scope, conditions in _by_scope(guard):
        extent = "".join(f"!{name}.empty() ? {name}[i] : " for name in map(_camel, scope.above))
        spelt = {name: _indexed(_camel(name)) for name in scope.names} | {EXTENT: f"({extent}shape[i])"}
        applies = [f"!{_camel(name)}.empty()" for name in scope.needs if not name.endswith("_layout")]
        applies += [f"{_camel(name)}.empty()" for name in scope.lacks]
        holds = _joined(conditions, spelt.__getitem__, "&&", "||")
        tests += [f"  if ({' && '.join(applies)} &&", f"      !({holds}))", "    return false;"]
    used = [name for name in SIZE_FIELDS if _camel(name) in "".join(tests)]
    fields = [f"auto {_camel(name)} = layout.{_camel(f'get_effective_{name}')}AsInt();" for name in used]
    return [*fields, "for (size_t i = 0; i < shape.size(); ++i) {", *tests, "}"]


def rule_file(guard: Sequence[Condition], rules: RuleSet, parent: str) -> str:
    """A file that extends `parent`, which is how it names these rules.

    A function cannot call the one that it overrides, so the file holds a copy of the old `accepts`.
    """
    taken = {name for layer in rules.layers for part in layer for name in part.definitions}

    def fresh(name: str) -> str:
        numbered = (f"{name}_{n}" if n > 1 else name for n in count(1))
        return next(each for each in numbered if each not in taken)

    before, check = fresh("accepted_before"), fresh("passes_guard")
    old = re.sub(r"\baccepts\b", before, "\n".join(rules.text(rules.definitions["accepts"])), count=1)
    imported = ", ".join(name for name in _IMPORTED if re.search(rf"\b{name}\(", old) and name not in taken)
    lines = [
        '"""Written by `xeprove prove --suggest`: the rules that it extends, with one more check."""',
        "",
    ]
    lines += [f"from xeprove.lang import {imported}", ""] if imported else []
    lines += [f"extends = {json.dumps(parent, ensure_ascii=False)}", "", "", old, "", ""]
    lines += [
        f"def {check}(layout, shape):",
        "    for i, dim in enumerate(flatten(layout.rank, layout.slices)):",
    ]
    for scope, conditions in _by_scope(guard):
        spelt = {name: f"layout.{name}[dim]" for name in scope.needs} | {"shape": "shape[i]", EXTENT: EXTENT}
        applies = [f"layout.{name}" for name in scope.needs if not name.endswith("_layout")]
        lines.append(f"        if {' and '.join(applies + [f'not layout.{name}' for name in scope.lacks])}:")
        holds = _joined(conditions, spelt.__getitem__, "and", "or")
        if EXTENT in holds:
            sources = "".join(f"layout.{name}[dim] if layout.{name} else " for name in scope.above)
            lines.append(f"            {EXTENT} = {sources}shape[i]")
        lines += [f"            if not ({holds}):", "                return False"]
    lines += ["    return True", "", "", "def accepts(layout, shape):"]
    lines += [f"    return {before}(layout, shape) and {check}(layout, shape)", ""]
    return "\n".join(lines)
