"""The `// RUN:` and `// IDS:` lines that say how a kernel is to be validated."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from xeprove.results.errors import InputError
from xeprove.toolchain.opt import flag

_RUN = re.compile(r"^[ \t]*//[ \t]*RUN:((?:.*\\\n[ \t]*//[ \t]*RUN:)*.*)", re.MULTILINE)
_IDS = re.compile(r"^[ \t]*//[ \t]*IDS:(.*)", re.MULTILINE)
_OWN_LINES = re.compile(r"^[ \t]*//[ \t]*(RUN|IDS):.*\n?", re.MULTILINE)
# A file may come from anyone, and some options of mlir-opt load code or write files. So a header
# may name only these.
_PASS = re.compile(
    r"((test-)?xegpu-[a-z-]+|fold-memref-alias-ops|flatten-memref|expand-strided-metadata|canonicalize|cse"
    r"|lower-affine|loop-invariant-code-motion|convert-vector-to-xegpu)(=[\w =-]*)?"
)
_HARMLESS = re.compile(r"split-input-file|verify-[a-z-]+|allow-unregistered-dialect|mlir-print-[a-z-]+")


@dataclass(frozen=True)
class Header:
    passes: tuple[str, ...]
    subgroups: int | None = None
    lanes: int | None = None


def read_header(text: str, file: str) -> Header | None:
    """The first RUN line that gives mlir-opt a pass, with the IDS line if there is one."""
    for found in _RUN.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        command = re.sub(r"\\\n[ \t]*//[ \t]*RUN:", " ", found[1]).partition("|")[0]
        if not re.match(r"\s*(\S*/)?mlir-opt[\w.-]*\s", command):
            continue
        try:
            names = [
                word.lstrip("-") for word in shlex.split(command)[1:] if word.startswith("-") and word != "-"
            ]
        except ValueError as error:
            raise InputError(f"the RUN line cannot be read: {str(error).lower()}", file, line) from None
        passes = [name for name in names if not _HARMLESS.fullmatch(name)]
        if other := next((name for name in passes if not _PASS.fullmatch(name)), None):
            raise InputError(
                f"a RUN line may not name '{other[:80]}'; give the passes with --pass", file, line
            )
        if passes:
            return Header(tuple(passes), *_read_ids(text, file))
    return None


def _read_ids(text: str, file: str) -> tuple[int | None, int | None]:
    counts = {}
    if found := _IDS.search(text):
        for word in re.sub(r"\s*=\s*", "=", found[1]).replace(",", " ").split():
            if not (entry := re.fullmatch(r"(subgroups|lanes)=([1-9]\d{0,8})", word)):
                line = text.count("\n", 0, found.start()) + 1
                raise InputError(f"expected `// IDS: subgroups=N lanes=N`, not '{word[:40]}'", file, line)
            counts[entry[1]] = int(entry[2])
    return counts.get("subgroups"), counts.get("lanes")


def with_header(
    text: str, passes: Sequence[str], subgroups: int | None, lanes: int | None, remarks: Sequence[str] = ()
) -> str:
    """A kernel under a header of its own, in place of any that it had."""
    ids = " ".join(f"{name}={count}" for name, count in (("subgroups", subgroups), ("lanes", lanes)) if count)
    lines = [f"RUN: mlir-opt %s {shlex.join(map(flag, passes))}"] * bool(passes) + [f"IDS: {ids}", *remarks]
    return "".join(f"// {' '.join(line.split())}\n" for line in lines) + _OWN_LINES.sub("", text).lstrip("\n")
