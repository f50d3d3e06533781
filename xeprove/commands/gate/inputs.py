"""Sorts the gate's paths into specs, rule sets and kernels."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from xeprove.results.errors import InputError, read_text, suggestion
from xeprove.results.verdict import Report
from xeprove.rules.lang.syntax import MAX_RULE_BYTES, parse_rules
from xeprove.rules.loader import SHIPPED, hooks
from xeprove.runner.files import KERNELS, SPECS, STANDARD_INPUT, find_files

RULES = (".py",)


@dataclass
class GateInputs:
    specs: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    kernels: list[str] = field(default_factory=list)
    # What could not be used, and what was passed over.
    remarks: Report = field(default_factory=Report)


def sort_inputs(paths: Iterable[str | Path]) -> GateInputs:
    given = list(dict.fromkeys(map(str, paths)))
    inputs = GateInputs(rules=[name for name in given if name in SHIPPED])
    files, errors = find_files([path for path in given if path not in SHIPPED], SPECS + RULES + KERNELS)
    named = set(map(Path, given))
    skipped = []
    for file in files:
        path = Path(file)
        if file == STANDARD_INPUT:
            errors.append(InputError("the gate cannot read standard input, since a baseline names files"))
        elif not path.suffix and not path.exists():
            errors.append(
                InputError(f"is neither a path nor a shipped rule set{suggestion(file, SHIPPED)}", file)
            )
        elif path.suffix.lower() in KERNELS:
            inputs.kernels.append(file)
        elif path.suffix.lower() not in RULES:
            inputs.specs.append(file)
        elif path in named or _is_meant_as_rules(file):
            inputs.rules.append(file)
        else:
            skipped.append(file)
    notes = [f"passed over, as Python that holds no rules: {', '.join(skipped)}"] if skipped else []
    inputs.remarks = Report(errors=tuple(errors), notes=tuple(notes))
    return inputs


def _is_meant_as_rules(file: str) -> bool:
    """A folder may hold ordinary Python too. A broken rule file must not be taken for that."""
    try:
        text = read_text(file, MAX_RULE_BYTES)
    except InputError:
        return True
    if re.search(rf"^(extends\b|from xeprove\.lang\b|def\s+({'|'.join(hooks())})\b)", text, re.MULTILINE):
        return True
    try:
        return bool(parse_rules(text, file).definitions)
    except InputError:
        return False
