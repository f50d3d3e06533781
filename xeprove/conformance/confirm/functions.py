"""Confirms counterexamples of the `layout` and `relations` groups on the library's own functions."""

from collections.abc import Mapping
from typing import Any

from xeprove.conformance.confirm.attempt import Confirmation, ConfirmationStatus, confirmed
from xeprove.conformance.native.calls import Crash, answer_text
from xeprove.conformance.native.examination import DETERMINISTIC, MAX_TILES, Examination, call_text, examine
from xeprove.conformance.native.forms import LAYOUT, layout_question
from xeprove.conformance.native.library import Library
from xeprove.conformance.native.predictions import BY_STARTS
from xeprove.properties.layout import names
from xeprove.properties.relations.questions import Question, question_from
from xeprove.results.verdict import Verdict
from xeprove.xegpu.syntax import parse_layout

GROUPS = ("layout", "relations")


def on_library(property: str, values: Mapping[str, Any], library: Library) -> Confirmation:
    """Confirmed if the same property fails on the same input, with the library's answers for the rules'."""
    (found,) = library.converse([examine(_question(values), MAX_TILES)])
    wanted = _counterparts(property)
    for name in wanted:
        if (failure := found.outcomes.get(name)) and failure.verdict is not Verdict.UNSUPPORTED:
            return confirmed(f"in the library, {failure.explanation.message}")
    if cause := _obstacle(found, wanted[0]):
        return Confirmation(ConfirmationStatus.UNREACHABLE, cause)
    return Confirmation(ConfirmationStatus.NOT_RUN, f"the library's answers do not decide {property} here")


def _question(values: Mapping[str, Any]) -> Question:
    layout = parse_layout(values["layout"])
    if "other_shape" not in values:
        return layout_question(layout, tuple(values["shape"]), values.get("id", 0))
    hook = "compatible" if values["hook"] == BY_STARTS else values["hook"]
    return question_from(
        {**values, "hook": hook}, layout, parse_layout(values["other"]) if "other" in values else None
    )


def _counterparts(property: str) -> list[str]:
    """Where a rule is undefined, a function crashes or gives what memory happens to hold."""
    if property == names.DEFINED:
        return [property, DETERMINISTIC]
    if property.endswith("-valid"):
        return [property, f"{property.removesuffix('valid')}{names.DEFINED}", DETERMINISTIC]
    return [property.removesuffix("-by-starts")]


def _obstacle(found: Examination, property: str) -> str | None:
    """What the library does instead, if that rules the bug out on this input."""
    answers = list(found.answers.items())
    if not found.is_accepted:
        return "isDistributable refuses the layout"
    for call, answer in answers:
        if isinstance(answer, Crash):
            return f"{call_text(call, found.question)} {answer_text(answer)} first"
    if found.question.hook == LAYOUT:
        return f"{property} holds of the library's answers" if property in found.outcomes else None
    for call, answer in answers:
        result = f"{call_text(call, found.question)} {answer_text(answer)}"
        if property in found.outcomes:
            return f"{result}, of which {property} holds"
        if any(each and each.verdict is Verdict.REFUTED for each in found.outcomes.values()):
            return f"{result}, which is wrong in another way"
    return None
