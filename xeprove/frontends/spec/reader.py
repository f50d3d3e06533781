"""Reads the checks of a spec."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from xeprove.frontends.spec.document import MAX_ITEMS, Node, documents
from xeprove.frontends.spec.kinds import KINDS, load_kind
from xeprove.frontends.spec.mapping import from_mapping
from xeprove.frontends.spec.schema import FILE_KEYS, VERSION, validate
from xeprove.frontends.spec.values import Values
from xeprove.properties.claims import Check
from xeprove.properties.kernel.names import HARDWARE_LIMITS
from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Verdict
from xeprove.rules.loader import resolve

MAX_SPEC_BYTES = 4 * 2**20
MAX_CHECKS = MAX_ITEMS
MAX_ERRORS = 50

_UNQUOTED = re.compile(
    r"^[^#'\"\n]*?\b(\w*layout|other|slice):\s+((?:#\w+ *= *)?#xegpu\.[^\n]*)", re.MULTILINE
)

# The Unicode categories of spaces, invisible marks, dashes and curly quotes.
_LOOKALIKES = ("Zs", "Zl", "Zp", "Cf", "Pd", "Pi", "Pf")
_PASTED = {
    r"^[^#'\"]*: +!(xegpu\.)?(tensor|mem)_desc": "YAML reads an unquoted type as a tag; put it in quotes",
    r"^[^#'\"]*: +%\w": "YAML cannot start a value with %; put the line of IR in single quotes",
    r"\b(\w*layout|other|slice): +[‘“]": "this line has curly quotes where YAML needs straight ones",
    r"^```": "this line is a Markdown code fence; remove it",
}


def read_spec(text: str, file: str, target: str | None = None) -> tuple[list[Check], list[InputError]]:
    """The checks that can be used, and what is wrong with the rest. `target` overrides the spec's own."""
    try:
        found = documents(text, file)
    except InputError as error:
        return [], [_clarified(error, text, 1)]
    return _read(found, text, file, target)


def read_mapping(
    spec: Mapping[str, object], file: str, target: str | None = None
) -> tuple[list[Check], list[InputError]]:
    """As `read_spec`, for the data that its YAML stands for."""
    try:
        document = from_mapping(spec, file)
    except InputError as error:
        return [], [error]
    return _read([document], "", file, target)


def _read(
    found: Sequence[Node], text: str, file: str, target: str | None
) -> tuple[list[Check], list[InputError]]:
    checks: list[Check] = []
    errors: list[InputError] = []
    if sum(len(each["checks"].items) if "checks" in each else 1 for each in found) > MAX_CHECKS:
        return [], [InputError(f"the spec has more than the limit of {MAX_CHECKS:,} checks", file, 1)]
    for document in found:
        try:
            nodes = _check_nodes(document)
        except InputError as error:
            errors.append(_clarified(error, text, document.line))
            continue
        for node in nodes:
            try:
                checks += _with_limits(_read_check(node, document), target or _target(node, document))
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
        if name := _lookalike(line[:2000]):
            return InputError(f"this line has {name}; retype it in plain ASCII", file, number)
    return _unquoted(text, file, first, last) or error


def _lookalike(line: str) -> str | None:
    """The first character of a line's data that is invisible, or that passes for YAML's punctuation."""
    for character in re.sub(r"(^|\s)#(?!xegpu).*|\bname: .*", "", line):
        kind, plain = unicodedata.category(character), unicodedata.normalize("NFKC", character)
        if not character.isascii() and (kind in _LOOKALIKES or plain in ":,[]{}" or character == "−"):
            return f"a {unicodedata.name(character, 'character').lower()} (U+{ord(character):04X})"
    return None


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


def _target(node: Node, document: Node) -> str | None:
    written = node.entries.get("target") or document.entries.get("target")
    if written is None:
        return None
    from xeprove.xegpu.uarch import target_named

    try:
        return target_named(written.text).name
    except InputError as error:
        raise written.error(error.cause) from None


def _with_limits(check: Check, target: str | None) -> list[Check]:
    """The check, and beside it under the same name its `hardware-limits`, if the target sets any."""
    if target is None:
        return [check]
    from xeprove.frontends.spec.hardware import hardware_subject

    subject = hardware_subject(check.subject, target)
    if subject is None:
        return [check]
    own = {name: verdict for name, verdict in check.expect.items() if name != HARDWARE_LIMITS}
    limits = {name: verdict for name, verdict in check.expect.items() if name == HARDWARE_LIMITS}
    return [replace(check, expect=own), replace(check, subject=subject, expect=limits)]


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
