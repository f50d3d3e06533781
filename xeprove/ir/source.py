"""MLIR as text: files, their chunks, and what must be done to them before they are parsed."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from xeprove.results.errors import MAX_FILE_BYTES, InputError, read_text

STDIN = "<stdin>"
MAX_NESTING = 100

_SPLIT = re.compile(r"^[ \t]*// -----[ \t]*$", re.MULTILINE)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT_OR_STRING = re.compile(rf"//[^\n]*|({_STRING})")
_BRACKET = re.compile(rf"//[^\n]*|{_STRING}|->|[<>]=|[()\[\]{{}}<>]")
_LOCATION = re.compile(
    rf"//[^\n]*|{_STRING}|(^#[\w$.]+\s*=\s*loc\(|(?<![\w.$@%#=])(?<!= )loc\()", re.MULTILINE
)
_STRAY = re.compile(r"[^\t\n\r -~]")
_STRAY_IN_CODE = re.compile(rf"//[^\n]*|{_STRING}|({_STRAY.pattern})")
_DEFINITION = re.compile(r"^[ \t]*([#!][A-Za-z_][\w$]*)[ \t]*=\s*", re.MULTILINE)
_ALIAS = re.compile(rf"{_STRING}|[#!][A-Za-z_][\w$]*(?![\w$.<])")


@dataclass(frozen=True)
class Chunk:
    """One module of a file: all of it, or the part between two `// -----` lines."""

    file: str
    # The line of the file on which `text` starts.
    line: int
    text: str

    @property
    def is_generic(self) -> bool:
        """Whether its first op is written in generic form."""
        return re.match(r'\s*(%[^=]*=\s*)?"', without_aliases(self)) is not None

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error at a line that counts from the start of this chunk."""
        return InputError(cause, self.file, self.line + (line or 1) - 1)


def load(path: str | Path) -> tuple[str, str]:
    """The name and text of a file, or of standard input for `-`."""
    if str(path) != "-":
        return str(path), read_text(path)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB", STDIN)
    try:
        return STDIN, data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text", STDIN) from None


def chunks(text: str, file: str) -> list[Chunk]:
    """The chunks that hold more than comments."""
    found, line = [], 1
    for piece in _SPLIT.split(text):
        if without_comments(piece).strip():
            found.append(Chunk(file, line, piece))
        line += piece.count("\n")
    return found


def without_comments(text: str) -> str:
    return _COMMENT_OR_STRING.sub(lambda found: found[1] or "", text)


def stray_character(text: str) -> str | None:
    """Names the first character that is not plain ASCII, as pasting from a page or a chat leaves them."""
    found = _STRAY.search(text)
    if not found:
        return None
    name = unicodedata.name(found[0], "control character").lower()
    return f"the character U+{ord(found[0]):04X} ({name}); retype it in plain ASCII"


def check(chunk: Chunk) -> None:
    """Refuse what either parser would misname, or would overflow its stack on."""
    if _STRAY.search(chunk.text):
        for found in _STRAY_IN_CODE.finditer(chunk.text):
            if found[1]:
                line = chunk.text.count("\n", 0, found.start()) + 1
                raise chunk.error(f"this line has {stray_character(found[1])}", line)
    depth = 0
    for found in _BRACKET.finditer(chunk.text):
        if len(found[0]) == 1:
            depth = depth + 1 if found[0] in "([{<" else max(depth - 1, 0)
            if depth > MAX_NESTING:
                line = chunk.text.count("\n", 0, found.start()) + 1
                raise chunk.error(f"brackets are nested deeper than the limit of {MAX_NESTING}", line)


def _end_of_brackets(text: str, start: int) -> int:
    """The position after the bracket that closes the first one from `start` on."""
    depth = 0
    for found in _BRACKET.finditer(text, start):
        if len(found[0]) == 1:
            depth += 1 if found[0] in "([{<" else -1
            if depth <= 0:
                return found.end()
    return len(text)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def without_locations(text: str) -> str:
    """The text with no `loc(...)`, so that each op is placed where it stands in this file."""
    if "loc(" not in text:
        return text
    pieces, position = [], 0
    for found in _LOCATION.finditer(text):
        if found[1] and found.start() >= position:
            end = _end_of_brackets(text, found.end() - 1)
            pieces += [text[position : found.start()], _blank(text[found.start() : end])]
            position = end
    return "".join([*pieces, text[position:]])


def without_aliases(chunk: Chunk) -> str:
    """The text with no comments or locations, each alias written out, and every line in its place."""
    text = without_locations(without_comments(chunk.text))
    aliases: dict[str, str] = {}
    room = 4 * MAX_FILE_BYTES

    def expand(found: re.Match[str]) -> str:
        nonlocal room
        meaning = aliases.get(found[0], found[0])
        room -= len(meaning)
        if room < 0:
            raise chunk.error(f"its aliases expand past the limit of {4 * MAX_FILE_BYTES // 2**20} MiB")
        return meaning

    pieces, position = [], 0
    for found in _DEFINITION.finditer(text):
        if found.start() < position:
            continue
        end = found.end()
        line_end = text.find("\n", end) % (len(text) + 1)
        while opening := re.compile(r"[(\[{<]").search(text, end, line_end):
            end = _end_of_brackets(text, opening.start())
            line_end = text.find("\n", end) % (len(text) + 1)
        aliases[found[1]] = _ALIAS.sub(expand, text[found.end() : line_end]).replace("\n", " ").strip()
        pieces += [text[position : found.start()], _blank(text[found.start() : line_end])]
        position = line_end
    text = "".join([*pieces, text[position:]])
    return _ALIAS.sub(expand, text) if aliases else text
