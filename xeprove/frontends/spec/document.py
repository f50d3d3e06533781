"""Reads YAML into nodes that remember their line and their exact text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from xeprove.results.errors import InputError

MAX_NESTING = 64
# Counted with every alias written out.
MAX_NODES = 1_000_000
MAX_ITEMS = 25_000
MAX_SCALAR = 10_000

_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("", "~", "null")
_BLANK_START = re.compile(r"^(?:[^\S\n]+$| *\t[ \t]*(?=#(?!xegpu)))", re.MULTILINE)
_INTEGER = re.compile(r"[-+]?[0-9]{1,70}")


@dataclass(slots=True)
class Node:
    """A scalar, a list or a mapping. `value` is the plain data, for the schema to judge."""

    file: str
    line: int
    value: Any
    text: str = ""
    items: list["Node"] = field(default_factory=list)
    # Each entry's node, and the line of its key.
    entries: dict[str, "Node"] = field(default_factory=dict)
    key_lines: dict[str, int] = field(default_factory=dict)
    size: int = 1
    height: int = 0

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.line)

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def __getitem__(self, key: str) -> "Node":
        return self.entries[key]

    def each(self) -> list["Node"]:
        """The items of a list, or else this one node."""
        return self.items if isinstance(self.value, list) else [self]


def _scalar(event: Any, file: str) -> Node:
    text: str = event.value
    node = Node(file, event.start_mark.line + 1, text, text)
    if len(text) > MAX_SCALAR:
        raise node.error(f"this value is longer than the limit of {MAX_SCALAR:,} characters")
    # YAML 1.1 would read the shape 0x16 as twenty-two and the size 010 as eight.
    if not event.style:
        if _INTEGER.fullmatch(text):
            node.value = int(text)
        else:
            node.value = None if text.lower() in _NULLS else _WORDS.get(text.lower(), text)
    return node


def _finish(node: Node, children: list[Node]) -> None:
    node.size += sum(child.size for child in children)
    node.height = 1 + max((child.height for child in children), default=0)
    if node.size > MAX_NODES:
        raise node.error(
            f"with its aliases written out, this has more than the limit of {MAX_NODES:,} values"
        )
    if node.height > MAX_NESTING:
        raise node.error(f"this is nested deeper than the limit of {MAX_NESTING}")
    if isinstance(node.value, list):
        node.items, node.value = children, [child.value for child in children]
        return
    inherited: list[Node] = []
    for key, value in zip(children[::2], children[1::2]):
        if isinstance(key.value, list | dict):
            raise key.error("a key must be a word")
        if key.text == "<<":
            inherited += value.each()
        elif key.text in node:
            raise key.error(
                f"the key '{key.text}' is repeated; it is first at line {node.key_lines[key.text]}"
            )
        else:
            node.entries[key.text], node.key_lines[key.text] = value, key.line
    for source in inherited:
        if not isinstance(source.value, dict):
            raise source.error("`<<` merges mappings, and this is not one")
        for name in source.entries.keys() - node.entries.keys():
            node.entries[name], node.key_lines[name] = source[name], source.key_lines[name]
    node.value = {name: entry.value for name, entry in node.entries.items()}


def _compose(text: str, file: str) -> Iterator[Node]:
    anchors: dict[str, Node] = {}
    # The collections that are open, each with its anchor and its children so far.
    stack: list[tuple[Node, str | None, list[Node]]] = []
    event: Any
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        line = event.start_mark.line + 1
        anchor = getattr(event, "anchor", None)
        if getattr(event, "tag", None):
            raise InputError(f"'{event.tag:.40}' is read as a YAML tag; put the value in quotes", file, line)
        if isinstance(event, yaml.CollectionStartEvent):
            if len(stack) >= MAX_NESTING:
                raise InputError(f"this is nested deeper than the limit of {MAX_NESTING}", file, line)
            stack.append(
                (Node(file, line, [] if isinstance(event, yaml.SequenceStartEvent) else {}), anchor, [])
            )
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node, anchor, children = stack.pop()
            _finish(node, children)
        elif isinstance(event, yaml.ScalarEvent):
            node = _scalar(event, file)
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                raise InputError(f"the alias *{anchor} names no anchor that ends before it", file, line)
            node = anchors[anchor]
        else:
            continue
        if anchor:
            anchors[anchor] = node
        if stack:
            parent, _, siblings = stack[-1]
            siblings.append(node)
            if len(siblings) > MAX_ITEMS:
                raise parent.error(f"this has more than the limit of {MAX_ITEMS:,} items")
        elif node.value is not None:
            yield node


def documents(text: str, file: str) -> list[Node]:
    """The documents of a file that are not empty."""
    # YAML refuses a tab on a line that is blank or holds only a comment, where nobody can see it.
    text = _BLANK_START.sub("", text)
    try:
        return list(_compose(text, file))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        lines = text.split("\n")
        line = min(mark.line + 1, len(text.rstrip().split("\n"))) if mark else 1
        if re.match(r"[ -]*\t", lines[line - 1]):
            raise InputError("this line is indented with a tab; YAML takes only spaces", file, line) from None
        began = f" ({error.context}, line {error.context_mark.line + 1})" if error.context_mark else ""
        raise InputError(f"is not valid YAML: {error.problem}{began}", file, line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        cause = f"this line has the control character U+{error.character:04X}; remove it"
        raise InputError(cause, file, line) from None
