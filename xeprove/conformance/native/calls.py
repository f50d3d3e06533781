"""The calls that the plugin takes, the answers that it gives, and how both are spelt."""

import json
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from xeprove import time_limits
from xeprove.properties.layout.explanation import listing, point
from xeprove.properties.layout.hooks import DYNAMIC, MISSING_DATA, STATIC
from xeprove.properties.layout.placement import Point
from xeprove.properties.relations.questions import TRANSFORMS
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import CRASH_SIGNALS
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

MAX_ANSWER_LENGTH = 2**24

# Upstream's function for each hook. `compatible` stands for `compared_ids` and `compares_elements` too.
FUNCTIONS: Mapping[str, str] = {
    "flatten": "SliceAttr::flatten",
    "delinearize": "delinearizeId",
    "accepts": "isDistributable",
    MISSING_DATA: "LayoutAttr::verify",
    DYNAMIC: "computeDistributedCoords",
    STATIC: "computeStaticDistributedCoords",
    "compatible": "isCompatibleWith",
    "is_transpose": "isTransposeOf",
    "transpose_dims": "transposeDims",
    "drop_dims": "dropDims",
    "collapse_dims": "collapseDims",
    "expand_dim": "expandDim",
    "infer_transpose": "inferTransposeSourceLayout",
    "infer_broadcast": "inferBroadcastSourceLayout",
    "infer_reduction": "inferMultiReductionSourceLayout",
    "infer_shape_cast": "inferShapeCastSourceLayout",
    "infer_bitcast": "inferBitCastSourceLayout",
}
# How deep the lists of numbers are nested in an answer that is no layout and no Boolean.
_DEPTHS = {"delinearize": 1, DYNAMIC: 3, STATIC: 3}


@dataclass(frozen=True)
class LibraryCall:
    """For the coordinate hooks, the arguments are the shape and the ids."""

    hook: str
    layouts: tuple[Layout, ...]
    arguments: tuple[Point, ...] = ()
    # About how many tiles or elements the function has to list.
    work: int = 0
    # Whether it is made twice, to see if its answer varies. One that only serves to test a property is not.
    is_repeated: bool = True

    @cached_property
    def text(self) -> str:
        lists = [f"array<i64: {str(list(each))[1:-1]}>" if each else "array<i64>" for each in self.arguments]
        limit = str(round(1e6 * (time_limits.LIBRARY_CALL + time_limits.LIBRARY_CALL_PER_TILE * self.work)))
        return f"""[{", ".join([limit, *(f'"{each}"' for each in (self.hook, *self.layouts)), *lists])}]"""


@dataclass(frozen=True)
class Crash:
    """The function aborted, hung or touched memory that is not its own."""

    cause: str

    @property
    def is_assertion(self) -> bool:
        return "Assertion" in self.cause


@dataclass(frozen=True)
class Varying:
    """Two fresh processes gave these two answers."""

    first: "Answer"
    second: "Answer"


@dataclass(frozen=True)
class Unasked:
    """The function could not be called."""

    cause: str


# A tuple holds numbers, as deeply nested as `_DEPTHS` says. None means that the function declines.
Answer = bool | Layout | tuple[Any, ...] | Crash | Varying | Unasked | None

_UNASKED = {
    "missing": Unasked("the headers do not declare it as LLVM 23 does"),
    "refused": Unasked("the attribute's verifier refuses a layout that isDistributable accepts"),
}


def module_text(calls: Sequence[LibraryCall], fill: int, isolate: bool) -> str:
    options = f"xeprove.fill = {fill}{', xeprove.isolate' if isolate else ''}"
    listed = ",\n".join(call.text for call in calls)
    return f"module attributes {{{options}, xeprove.calls = [\n{listed}\n]}} {{}}\n"


def split_answers(text: str, count: int) -> list[str]:
    """The text of one answer for each call. Output that is cut short or out of step is refused as a whole."""
    *lines, rest = text.split("\n", count)
    if len(lines) != count or rest:
        raise InputError(f"the plugin did not print one line for each of its {count:,} calls")
    answers = []
    for position, line in enumerate(lines):
        number, _, answer = line.partition(" ")
        if number != str(position):
            raise InputError(f"line {position + 1} of the plugin's output is damaged: {line[:80]!a}")
        answers.append(answer)
    return answers


def read_answer(text: str, call: LibraryCall) -> Answer:
    if len(text) > MAX_ANSWER_LENGTH:
        raise InputError(f"an answer of the plugin is past the limit of {MAX_ANSWER_LENGTH:,} characters")
    try:
        return _answer(json.loads(text), call)
    except (ValueError, RecursionError):
        raise InputError(
            f"the plugin's answer for {FUNCTIONS[call.hook]} is damaged: {text[:80]!a}"
        ) from None


def _answer(value: object, call: LibraryCall) -> Answer:
    match value:
        case str() if value in _UNASKED:
            return _UNASKED[value]
        case {"signal": int(number), "said": str(said)}:
            return _crash(number, said)
        case None:
            return None
        case [_, _, _, _, _, _, *_] if call.hook in ("flatten", *TRANSFORMS):
            lists = _numbers(value, 2)
            fields = {name: each or None for name, each in zip((*SIZE_FIELDS, "order"), lists)}
            return Layout(**fields, slices=lists[len(fields) :])
        case list() if call.hook in _DEPTHS and (
            call.hook == "delinearize" or len(value) == len(call.arguments[1])
        ):
            return _numbers(value, _DEPTHS[call.hook])
        case bool() if call.hook not in ("flatten", *TRANSFORMS, *_DEPTHS):
            return value
    raise ValueError


def _numbers(value: object, depth: int) -> tuple[Any, ...]:
    if type(value) is not list or (depth == 1 and not {int}.issuperset(map(type, value))):
        raise ValueError
    return tuple(value) if depth == 1 else tuple([_numbers(each, depth - 1) for each in value])


def _crash(number: int, said: str) -> Crash:
    if number == signal.SIGPROF:
        return Crash("it does not return")
    if number in (*CRASH_SIGNALS, signal.SIGBUS):
        return Crash(said or str(signal.strsignal(number)).lower())
    if number == 0 and said.startswith("LLVM ERROR:"):
        return Crash(said)
    # A kill, or a symbol that mlir-opt does not export, says nothing about the function.
    raise InputError(f"the plugin's worker was stopped{f' by signal {number}' if number else f': {said}'}")


def answer_text(answer: Answer) -> str:
    """As it stands after the name of a function."""
    match answer:
        case Crash(cause):
            return f"crashes ({cause})"
        case Varying(first, second):
            return f"{answer_text(first)} in one run, and {answer_text(second)} in another"
        case Unasked():
            return "cannot be called"
        case None:
            return "declines"
        case bool():
            return f"gives {str(answer).lower()}"
        case Layout():
            return f"gives {answer}"
        case tuple() if answer and isinstance(answer[0], int):
            return f"gives {list(answer)}"
    return f"gives the starts {listing([point(start) for starts in answer for start in starts])}"
