"""Finds and loads rule sets. A shipped one is a folder under `sets`, with one rule file per subject."""

import ast
import os
from functools import cache
from pathlib import Path

from xeprove.results.errors import InputError, read_text, suggestion
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.syntax import MAX_RULE_BYTES, RuleFile, parse_rules

DEFAULT = "reference"
SHIPPED = {
    "reference": "Sound rules: what a layout or an access should mean.",
    "llvm22": "LLVM 22.1, bugs included. Checked against mlir-opt 22.1.8.",
    "llvm23-dev": "LLVM main of mid-2026, bugs included. Read, not run.",
    "llvm23": "LLVM 23.1, bugs included. Tested against the functions of 23.1.4.",
    "llvm24-dev": "LLVM main at commit 7e3c57157096, bugs included. Tested against its functions.",
}
MAX_LAYERS = 16

_SETS = Path(__file__).absolute().with_name("sets")
# A function of `reference` is a hook when its docstring starts with this word.
_HOOK_MARK = "Hook."


@cache
def shipped_files(name: str) -> tuple[RuleFile, ...]:
    """The files of a shipped set, the one for layouts first."""
    found = sorted((_SETS / name).glob("*.py"), key=lambda entry: (entry.name != "layout.py", entry.name))
    parts = tuple(
        parse_rules(entry.read_text("utf-8"), f"{name}/{entry.name}", shipped=True) for entry in found
    )
    names = [each for part in parts for each in part.definitions]
    assert len(names) == len(set(names)), f"two files of {name} define one name"
    return parts


def is_shipped(file: str) -> bool:
    """Whether the path leads into the folder of the shipped sets."""
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(_SETS))


@cache
def hooks() -> dict[str, list[str]]:
    """The functions that xeprove calls, with their parameters."""
    return {
        name: [parameter.arg for parameter in each.node.args.args]
        for part in shipped_files(DEFAULT)
        for name, each in part.definitions.items()
        if isinstance(each.node, ast.FunctionDef)
        and (ast.get_docstring(each.node) or "").startswith(_HOOK_MARK)
    }


def hooks_about(subject: str) -> list[str]:
    """The hooks that `reference` defines in its file on a subject, such as "layout"."""
    (part,) = (part for part in shipped_files(DEFAULT) if Path(part.file).stem == subject)
    return [name for name in part.definitions if name in hooks()]


def resolve(name: str, folder: Path) -> str:
    """A rule set that a file in `folder` names: shipped, or a path relative to that file."""
    return name if name in SHIPPED else str(folder / name)


def load_rules(name: str | Path = DEFAULT) -> RuleSet:
    """A shipped rule set by its name, or the one in a rule file."""
    if isinstance(name, str) and name in SHIPPED:
        return _load_shipped(name)
    return RuleSet(_unambiguous(str(name)), _layers(str(name), shipped=False), hooks())


def _unambiguous(file: str) -> str:
    """A spelling of the path that is not the name of a shipped file, such as "reference/layout.py"."""
    folder = file.partition("/")[0]
    is_taken = folder in SHIPPED and any(part.file == file for part in shipped_files(folder))
    return f"./{file}" if is_taken else file


@cache
def _load_shipped(name: str) -> RuleSet:
    return RuleSet(name, _layers(name, shipped=True), hooks(), shipped=True)


def _layers(name: str, shipped: bool, depth: int = 0) -> list[tuple[RuleFile, ...]]:
    if shipped and name == DEFAULT:
        return [shipped_files(name)]
    if not shipped and not Path(name).exists():
        hint = suggestion(Path(name).name, SHIPPED)
        raise InputError(f"'{name}' is neither a rule file nor a shipped rule set{hint}")
    parts = (
        shipped_files(name)
        if shipped
        else (parse_rules(read_text(name, MAX_RULE_BYTES), _unambiguous(name)),)
    )
    parent, line = next((part.extends for part in parts if part.extends), (DEFAULT, 1))
    if depth >= MAX_LAYERS:
        raise InputError(f"`extends` goes in a circle, or more than {MAX_LAYERS} files deep", name, line)
    try:
        return [*_layers(resolve(parent, Path(name).parent), parent in SHIPPED, depth + 1), parts]
    except InputError as error:
        raise error.at(name, line) from None


def source_of(name: str) -> str:
    """A shipped set as one rule file, to be edited."""
    if name not in SHIPPED:
        raise InputError(f"'{name}' is not a shipped rule set{suggestion(name, SHIPPED)}")
    return "\n\n".join(part.text for part in shipped_files(name))
