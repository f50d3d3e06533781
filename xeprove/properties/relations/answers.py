"""Puts a question to a relation hook, and reads its answer."""

from dataclasses import dataclass, replace
from typing import Any

from xeprove.properties.layout import hooks
from xeprove.properties.relations.questions import Question
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.operators import truth
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import Record, as_data, is_number
from xeprove.smt.logic import Bool, and_
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

BY_ELEMENTS = "compares_elements"


@dataclass(frozen=True)
class Answer:
    """Where `when` holds, the hook claims that `other` goes with the question's layout."""

    when: Bool
    other: Layout
    # The claim is made only if this many ids have the same static starts under both.
    compared: Int | None = None
    # Where a compiler that is built with assertions would stop instead.
    would_assert: Bool = False


def ask(rules: RuleSet, question: Question) -> Evaluation:
    layouts = [hooks.record(rules, question.hook, each) for each in (question.layout, question.other) if each]
    rest = [
        data(value) if isinstance(value, list) else as_data(value) if name.endswith("_bits") else value
        for name, value in question.arguments.items()
    ]
    return rules.call(question.hook, *layouts, *rest)


def compares_elements(rules: RuleSet, question: Question) -> Bool:
    """Whether the elements of the tiles are compared in place of their starts."""
    return ask(rules, replace(question, hook=BY_ELEMENTS, arguments={})).holds()


def repeats_source_tiles(rules: RuleSet, question: Question) -> bool:
    """Whether lowering starts again at the source's first tile when it has used the last."""
    return question.hook == "infer_broadcast" and rules.call("repeats_source_tiles").holds() is True


def answers(question: Question, evaluation: Evaluation) -> list[Answer]:
    """The claims that the hook makes. It makes none where it declines or is undefined."""
    given = [(and_(when, evaluation.safe), value) for when, value in evaluation.paths if value is not None]
    if question.other is None:
        found = [
            Answer(when, _layout(evaluation, value), None, truth(value.fields.get(hooks.WOULD_ASSERT, False)))
            for when, value in given
        ]
    elif question.hook == "compared_ids":
        if not all(is_number(value) for _, value in given):
            raise evaluation.wrong("a number of ids, or None")
        found = [Answer(when, question.other, value) for when, value in given]
    else:
        found = [Answer(evaluation.holds(), question.other)]
    return [each for each in found if each.when is not False]


def _layout(evaluation: Evaluation, value: Any) -> Layout:
    def numbers(items: Any, known: bool = False) -> bool:
        return isinstance(items, tuple) and all(
            is_number(x) and not (known and isinstance(x, Term)) for x in items
        )

    fields = value.fields if isinstance(value, Record) and value.name == "layout" else None
    if not (
        fields
        and all(numbers(fields[name]) for name in SIZE_FIELDS)
        and isinstance(fields["slices"], tuple)
        and all(numbers(dims, known=True) for dims in (fields["order"], *fields["slices"]))
        and isinstance(fields.get(hooks.HAS_ORDER, False), int)
        and is_number(fields.get(hooks.WOULD_ASSERT, False))
    ):
        raise evaluation.wrong("None, or a layout whose order and slices do not depend on its sizes")
    sg_layout, sg_data, inst_data, lane_layout, lane_data = (fields[name] or None for name in SIZE_FIELDS)
    layout = Layout(sg_layout, sg_data, inst_data, lane_layout, lane_data, fields["order"], fields["slices"])
    return layout if fields.get(hooks.HAS_ORDER) else without_default_order(layout)


def without_default_order(layout: Layout) -> Layout:
    is_default = list(layout.order or ()) == list(reversed(range(layout.rank)))
    return replace(layout, order=None) if is_default else layout
