"""Reads a shape as people write it: 8x16, 8X16, "8, 16", [8, 16] or vector<8x16xf32>."""

import re

from xeprove.results.errors import InputError
from xeprove.xegpu.layout import MAX_RANK

_NUMBERS = re.compile(
    r"\[?\s*(-?\d{1,70}(?:\s*[xX×,]\s*-?\d{1,70})*)(?:\s*[xX×]\s*[a-z]+\d\w*|xindex)?\s*\]?"
)
_TYPE = re.compile(r"!?(?:vector|memref|tensor|(?:xegpu\.)?(?:tensor_desc|mem_desc))\s*<(.*)>", re.DOTALL)
_EXTENTS = re.compile(r"\s*((?:\d{1,70}\s*[xX]\s*)*)[a-z]\w*\s*(?:,.*)?", re.DOTALL)
_HINTS = {
    "?": "; name a dynamic extent under `params`",
    "^": "; write the number out, or in a spec's list of sizes write a power with **",
}


def looks_like_shape(text: str) -> bool:
    return bool(
        _NUMBERS.fullmatch(text.strip()) or _TYPE.fullmatch(text.strip()) or re.match(r"[\d?]+[xX]", text)
    )


def parse_shape(text: str) -> tuple[int, ...]:
    typed = _TYPE.fullmatch(text.strip())
    found = _EXTENTS.fullmatch(typed[1]) if typed else _NUMBERS.fullmatch(text.strip())
    if not found or (typed and re.match(r"[xX]", text[typed.start(1) + found.end(1) :].strip())):
        hint = next((hint for mark, hint in _HINTS.items() if mark in text), "")
        raise InputError(f"'{text:.80}' is not a shape such as 8x16 or vector<8x16xf32>{hint}")
    shape = tuple(map(int, re.findall(r"-?\d+", found[1])))
    if len(shape) > MAX_RANK:
        raise InputError(f"the shape has rank {len(shape)}, past the limit of {MAX_RANK}")
    return shape
