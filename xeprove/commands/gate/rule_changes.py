"""Keeps a rule set's text in the baseline, and finds how its meaning has changed since."""

import ast
from dataclasses import replace
from pathlib import Path

from xeprove.commands.gate.baseline import GateScope, Layers, Paths
from xeprove.commands.gate.compare import RECORD
from xeprove.commands.prove import diff_loaded
from xeprove.results.verdict import Report
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.syntax import RuleFile, parse_rules
from xeprove.rules.loader import DEFAULT, SHIPPED, hooks, load_rules, shipped_files
from xeprove.runner.settings import Settings

_OLD = "baseline:"


def layers_of(rules: RuleSet, paths: Paths) -> Layers:
    """A shipped set whole; of a user's, the layers that are the user's own."""
    if rules.name in SHIPPED:
        return tuple(tuple((f"shipped:{part.file}", part.text) for part in layer) for layer in rules.layers)
    own = [layer for layer in rules.layers if not any(layer is shipped_files(name) for name in SHIPPED)]
    return tuple(tuple((paths.stored(part.file), part.text) for part in layer) for layer in own)


def restored(name: str, layers: Layers) -> RuleSet:
    """The rule set of a baseline, over today's shipped set that it extends."""
    parsed = [[_parsed(file, text) for file, text in layer] for layer in layers]
    parent = next((part.extends[0] for part in parsed[0] if part.extends), DEFAULT)
    base = load_rules(parent if parent in SHIPPED else DEFAULT)
    return RuleSet(f"{_OLD}{Path(name).name}", [*base.layers, *parsed], hooks())


def _parsed(file: str, text: str) -> RuleFile:
    return parse_rules(text, _OLD + file.removeprefix("shipped:"))


def edited(old: RuleSet, new: RuleSet) -> list[str]:
    """The functions and constants that read differently, comments and spacing apart."""
    before = {name: ast.dump(each.node) for name, each in old.definitions.items()}
    after = {name: ast.dump(each.node) for name, each in new.definitions.items()}
    return [name for name in after | before if before.get(name) != after.get(name)]


def changes(old: RuleSet, new: RuleSet, scope: GateScope, settings: Settings) -> Report:
    """Proves that the rules mean what they did, or shows an input on which they no longer do."""
    names = edited(old, new)
    if not names:
        return Report()
    report = diff_loaded(old, new, scope.max_rank, scope.groups, settings)
    places = [new.place(name) for name in names if name in new.definitions]
    line = next((each.line for each in places if each.file == new.name), 1)
    edits = f"edited since the baseline: {', '.join(names)}"
    advice = f"\n{edits}; if the change is meant, {RECORD} it"
    results = tuple(
        replace(
            result,
            check=f"{result.check} against the baseline",
            line=line,
            message=result.message + (advice if result.exit_code else ""),
        )
        for result in report.results
    )
    return replace(report, results=results, notes=(*report.notes, f"{new.name}: {edits}"))
