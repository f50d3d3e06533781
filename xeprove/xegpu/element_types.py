"""Element types, by their MLIR names."""

from dataclasses import dataclass

from xeprove.results.errors import InputError, suggestion

_FP8 = ("f8E5M2", "f8E4M3", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E3M4", "f8E8M0FNU")

# The bits that one element takes in memory. tf32 has 19 significant bits and is stored in 32.
_BITS = {
    **{f"{sign}i{bits}": bits for sign in ("", "s", "u") for bits in (1, 2, 4, 8, 16, 32, 64)},
    **dict.fromkeys(_FP8, 8),
    **{"f4E2M1FN": 4, "f16": 16, "bf16": 16, "f32": 32, "tf32": 32, "f64": 64, "index": 64},
}


@dataclass(frozen=True)
class Element:
    name: str
    bits: int

    def __str__(self) -> str:
        return self.name


def element_type(name: str) -> Element:
    if name not in _BITS:
        hint = suggestion(name, _BITS) or "; one looks like f16, bf16, tf32, i4 or f8E4M3FN"
        raise InputError(f"unknown element type '{name:.80}'{hint}")
    return Element(name, _BITS[name])


# One type of each width, the most familiar first. Rules see only the width.
ONE_OF_EACH_WIDTH = tuple(map(element_type, ("f32", "f16", "i8", "f64", "i4", "i2", "i1")))
