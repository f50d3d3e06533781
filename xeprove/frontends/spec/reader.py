"""Reads the checks of a spec."""

import re
from pathlib import Path

from xeprove.frontends.spec.document import MAX_ITEMS, Node, documents
from xeprove.frontends.spec.kinds import KINDS, load_kind
from xeprove.frontends.spec.schema import FILE_KEYS, VERSION, validate
from xeprove.frontends.spec.values import Values
from xeprove.properties.claims import Check
from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Verdict
from xeprove.rules.loader import resolve

MAX_SPEC_BYTES = 4 * 2**20
MAX_CHECKS = MAX_ITEMS
MAX_ERRORS = 50

_UNQUOTED = re.compile(
    r"^[^#'\"\n]*?\b(\w*layout|other|slice):\s+((?:#\w+ *= *)?#xegpu\.[^\n]*)", re.MULTILINE
)


_PASTED = {
    r"^[ -]*\xa0|^[ -]*\w+:\xa0": "this line has a no-break space where YAML needs a plain one",
    r"\b(\w*layout|other|slice): +[‘“]": "this line has curly quotes where YAML needs straight ones",
    r"^```": "this line is a Markdown code fence; remove it",
}


def read_spec(text: str, file: str) -> tuple[list[Check], list[InputError]]:
    """The checks that can be used, and what is wrong with the rest."""
    checks: list[Check] = []
    errors: list[InputError] = []
    try:
        found = documents(text, file)
    except InputError as error:
        return [], [_clarified(error, text, 1)]
    if sum(len(each["checks"].items) if "checks" in each else 1 for each in found) > MAX_CHECKS:
        return [], [InputError(f"the spec has more than the limit of {MAX_CHECKS:,} checks", file, 1)]
    for document in found:
        try:
            nodes = _check_nodes(document)
        except InputError as error:
            errors.append(error)
            continue
        for node in nodes:
            try:
                checks.append(_read_check(node, document))
            except InputError as error:
                errors.append(_clarified(error, text, node.line))
            if len(errors) >= MAX_ERRORS:
                return checks, [*errors, node.error(f"reading stops here, after {MAX_ERRORS} errors")]
    if not checks and not errors:
        errors.append(InputError("the spec is empty: it holds no checks", file, 1))
    return checks, errors


def _clarified(error: InputError, text: str, first: int) -> InputError:
    """The error, or its likelier cause in something pasted between line `first` and its own."""
    file, last = error.file or "", error.line or first
    for number, line in enumerate(text.split("\n")[max(last - 2, 0) : last], max(last - 1, 1)):
        for pattern, cause in _PASTED.items():
            if re.search(pattern, line[:2000]):
                return InputError(cause, file, number)
    return _unquoted(text, file, first, last) or error


def _unquoted(text: str, file: str, first: int, last: int) -> InputError | None:
    """The error for an attribute, pasted between these lines, that YAML took for a comment."""
    lines = text.split("\n")[first - 1 : last + 1]
    found = _UNQUOTED.search("\n".join(line[:2000] for line in lines))
    if not found or found.string.count("\n", 0, found.start(1)) > last - first:
        return None
    attribute = found[2][: found[2].rfind(">") + 1] or f"{found[2].rstrip()} ...>"
    cause = f"YAML reads an unquoted attribute as a comment; put it in quotes: {found[1]}: '{attribute}'"
    return InputError(cause, file, first + found.string.count("\n", 0, found.start(2)))


def _check_nodes(document: Node) -> list[Node]:
    if not isinstance(document.value, dict):
        raise document.error("a spec is a mapping: put a list of checks under `checks:`")
    if "version" in document:
        version = document["version"]
        if version.text.strip().isdecimal() and version.text.strip() != str(VERSION):
            relation = "newer than" if version.text.strip().lstrip("0") else "not"
            raise version.error(
                f"version {version.text:.20} is {relation} what this xeprove reads ({VERSION})"
            )
    if "checks" not in document:
        if document.entries.keys() <= FILE_KEYS.keys():
            raise document.error("the spec is empty: it holds no checks")
        return [document]
    if not document["checks"].value:
        raise document["checks"].error("the spec is empty: `checks` holds nothing")
    validate(document, None)
    return document["checks"].items


def _read_check(node: Node, document: Node) -> Check:
    kind = node["kind"].text if "kind" in node else KINDS[0]
    if kind not in KINDS:
        raise node["kind"].error(f"unknown kind '{kind:.80}'{suggestion(kind, KINDS)}")
    validate(node, kind, top_level=node is document)
    subject = load_kind(kind).read(node, Values(node))
    expect = node["expect"].value if "expect" in node else {}
    rules = document.entries.get("rules")
    return Check(
        name=node["name"].text if "name" in node else str(subject),
        file=node.file,
        line=node.line,
        subject=subject,
        rules=resolve(rules.text, Path(node.file).parent) if rules else None,
        rules_line=rules.line if rules else None,
        expect={name: Verdict(verdict) for name, verdict in expect.items()},
    )
