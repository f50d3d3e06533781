"""Has mlir-opt print a kernel in its own custom syntax, which is what people read and file."""

import re
from collections.abc import Sequence
from textwrap import dedent

from xeprove.toolchain.opt import MlirOpt

_HEADER = re.compile(r"(?://.*\n)*")
_ARGUMENTS = re.compile(r"^\s*\^bb0\(.*", re.MULTILINE)
_OUTER_MODULE = re.compile(r"module \{\n(.*\n)\}\s*\Z", re.DOTALL | re.MULTILINE)
_LAYOUT = re.compile(r"#xegpu\.(?:layout|slice)<[^<>]*>")


def in_custom_form(tool: MlirOpt, texts: Sequence[str]) -> list[str]:
    """Each text keeps its leading comments. One that the compiler does not take stays as it is."""
    outcomes = tool.run_many(texts, generic=False)
    return [
        _leading_comments(text) + tidied(outcome.output, _argument_names(text))
        if outcome.ok and outcome.output
        else text
        for text, outcome in zip(texts, outcomes)
    ]


def _leading_comments(text: str) -> str:
    found = _HEADER.match(text)
    return found[0] if found else ""


def _argument_names(generic: str) -> list[str]:
    arguments = _ARGUMENTS.search(generic)
    return re.findall(r"(%[a-z]\w*):", arguments[0]) if arguments else []


def tidied(printed: str, arguments: Sequence[str]) -> str:
    """A printed module of one function, with an alias for each layout, and with these names for arguments."""
    text = _OUTER_MODULE.sub(lambda found: dedent(found[1]), printed).rstrip() + "\n"
    names = dict(enumerate(arguments))
    text = re.sub(r"%arg(\d+)\b", lambda found: names.get(int(found[1]), found[0]), text)
    aliases: dict[str, str] = {}
    # Each round replaces the innermost layouts, so a slice comes after its parent.
    while _LAYOUT.search(text):
        text = _LAYOUT.sub(lambda found: aliases.setdefault(found[0], f"#l{len(aliases)}"), text)
    return "".join(f"{alias} = {layout}\n" for layout, alias in aliases.items()) + text
