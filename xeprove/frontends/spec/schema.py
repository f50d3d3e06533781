"""The JSON Schema of specs, and its errors in the user's terms."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any

import fastjsonschema

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.kinds import KINDS, load_kind
from xeprove.frontends.spec.types import DEFINITIONS, INTEGER, Schema, mapping, one_or_more
from xeprove.properties.kernel.names import HARDWARE_LIMITS
from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Verdict

VERSION = 1

_TARGET: Schema = {"type": "string", "title": "a GPU: pvc, bmg or cri"}

FILE_KEYS: dict[str, Schema] = {
    "version": {**INTEGER, "description": f"The format of this file, {VERSION} at present."},
    "rules": {"type": "string", "title": "a shipped rule set, or the path of a rule file"},
    "target": _TARGET,
}


def _check_schema(kind: str, top_level: bool) -> Schema:
    module = load_kind(kind)
    verdict = {"enum": [each.value for each in Verdict]}
    keys: dict[str, Schema] = {
        **(FILE_KEYS if top_level else {}),
        "name": {"type": ["string", "number", "boolean"], "title": "a name"},
        "kind": {"enum": [kind]},
        "target": _TARGET,
        "params": one_or_more({"type": ["string", "boolean"], "title": "a name"}, "a list of names"),
        "assume": one_or_more(
            {"type": ["string", "boolean"], "title": "a condition"}, "a list of conditions"
        ),
        "expect": mapping(
            dict.fromkeys((*module.PROPERTIES, HARDWARE_LIMITS), verdict),
            title="a mapping of properties to verdicts",
        ),
        **module.KEYS,
    }
    return mapping(keys, required=module.REQUIRED)


def _file_schema(check: Schema) -> Schema:
    checks = {"type": "array", "title": "a list of checks", "items": check}
    return mapping({**FILE_KEYS, "checks": checks}, required=["checks"])


def spec_schema() -> Schema:
    """The whole format, for editors."""

    def any_kind(top_level: bool) -> Schema:
        cases = [
            {
                "if": {
                    "properties": {"kind": {"const": kind}},
                    "required": [] if kind == KINDS[0] else ["kind"],
                },
                "then": _check_schema(kind, top_level),
            }
            for kind in KINDS
        ]
        return {"type": "object", "properties": {"kind": {"enum": list(KINDS)}}, "allOf": cases}

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "xeprove spec",
        "if": {"required": ["checks"]},
        "then": _file_schema(any_kind(False)),
        "else": any_kind(True),
        "$defs": DEFINITIONS,
    }


@cache
def _validator(kind: str | None, top_level: bool, explains: bool) -> Callable[[object], object]:
    schema = _file_schema({}) if kind is None else _check_schema(kind, top_level)
    whole = deepcopy({**schema, "$defs": DEFINITIONS})
    compiled: Callable[[object], object] = fastjsonschema.compile(whole, detailed_exceptions=explains)
    return compiled


def validate(node: Node, kind: str | None, top_level: bool = False) -> None:
    """Raise the first error in a check of this kind, or with None in a file's own keys."""
    # A validator that explains is slow to compile, so it is made only for a spec that needs it.
    with suppress(fastjsonschema.JsonSchemaValueException):
        _validator(kind, top_level, explains=False)(node.value)
        return
    try:
        _validator(kind, top_level, explains=True)(node.value)
    except fastjsonschema.JsonSchemaValueException as error:
        raise _explain(error, node, ["checks"] if top_level else []) from None


def _explain(error: Any, node: Node, other_keys: list[str]) -> InputError:
    name = "this"
    for step in error.path[1:]:
        name = f"an item of {name}" if node.items else f"'{step}'"
        node = node.items[int(step)] if node.items else node[step]
    schema = error.definition
    # A misspelt key also leaves a required one missing, and is the better thing to say.
    if error.rule in ("additionalProperties", "required"):
        for key in (key for key in node.entries if key not in schema["properties"]):
            hint = suggestion(key, [*schema["properties"], *other_keys])
            if "=" in key or ":" in key:
                hint = "; write `key: value`, with a colon and a space"
            return InputError(f"unknown key '{key:.80}'{hint}", node.file, node.key_lines[key])
        return node.error(
            f"the key '{next(key for key in schema['required'] if key not in node)}' is missing"
        )
    shapes: dict[type, str] = {list: "a list", dict: "a mapping", type(None): "empty"}
    found = shapes.get(type(node.value), f"'{node.text:.80}'")
    if error.rule == "enum":
        return node.error(f"{name} cannot be {found}{suggestion(node.text, map(str, schema['enum']))}")
    if error.rule == "maxItems":
        return node.error(f"{name} has {len(node.items)} entries, past the limit of {schema['maxItems']}")
    if "title" in schema:
        return node.error(f"{name} must be {schema['title']}, but it is {found}")
    return node.error(f"{name} {error.message.removeprefix(error.name).strip():.200}")
