"""Turns the counts of a tally into verdicts. None of them is ever `proved`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from xeprove.conformance.native.calls import FUNCTIONS
from xeprove.conformance.native.examination import Failure
from xeprove.conformance.native.forms import LAYOUT
from xeprove.conformance.native.harness import Harness
from xeprove.conformance.native.sizes import Input
from xeprove.conformance.native.tally import MATCHES, NO_REGRESSION, SAME_ANSWERS, Count, Criterion, Tally
from xeprove.properties.layout.explanation import counterexample
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.xegpu.layout import shape_text

METHOD = "calls of the compiler's own functions"


def findings(
    harness: Harness, tally: Tally, bounds: Mapping[str, object]
) -> Iterator[tuple[Criterion, Finding]]:
    """Those about the hooks come first, and then the properties of each family of inputs."""
    for criterion in sorted(tally.counts, key=_position):
        count = tally.counts[criterion]
        if criterion.property == SAME_ANSWERS:
            continue
        finding = _finding(harness, criterion, count)
        library = (criterion.is_previous and harness.libraries.old) or harness.libraries.new
        scope = {"inputs": count.tried, **bounds, "compiler": f"mlir-opt {library.tool.version}"}
        if criterion.property == MATCHES:
            scope["rules"] = harness.rules.name
        if criterion.property == NO_REGRESSION:
            finding = _with_changes(finding, tally.counts[criterion._replace(property=SAME_ANSWERS)])
        yield criterion, replace(finding, method=METHOD, scope=scope)


def _position(criterion: Criterion) -> tuple[int, str, str]:
    hooks = list(FUNCTIONS)
    return (
        hooks.index(criterion.check) if criterion.check in hooks else len(hooks),
        criterion.check,
        criterion.property,
    )


def _finding(harness: Harness, criterion: Criterion, count: Count) -> Finding:
    if not count.smallest:
        return Finding(criterion.property, Verdict.TESTED, _success(criterion, count))
    given, failure = count.smallest
    if failure.verdict is Verdict.UNSUPPORTED:
        return Finding(criterion.property, failure.verdict, failure.explanation.message)
    if not harness.replays(given.question, failure):
        raise InternalError(
            f"a difference in {criterion.check} does not replay: {failure.explanation.message}"
        )
    example = _example(harness, given, failure)
    notes = (*example.notes, f"{count.failed:,} of {_inputs(count.tried)} failed, and this is the smallest")
    example = replace(example, notes=notes, values={**example.values, "failed_inputs": count.failed})
    return Finding(criterion.property, failure.verdict, failure.explanation.message, example)


def _inputs(number: int) -> str:
    return "1 input" if number == 1 else f"{number:,} inputs"


def _success(criterion: Criterion, count: Count) -> str:
    if criterion.property == MATCHES:
        return f"the rule answers as {FUNCTIONS[criterion.check]} does on {_inputs(count.tried)}"
    if criterion.property == NO_REGRESSION:
        return f"no answer of {FUNCTIONS[criterion.check]} got worse on {_inputs(count.tried)}"
    return f"it holds of the compiler's answers on {_inputs(count.tried)}"


def _example(harness: Harness, given: Input, failure: Failure) -> Counterexample:
    """Only a layout on a shape can be put as a spec, which `conform --native` then tries again."""
    question = given.question
    example = counterexample(question.layout, question.shape, failure.explanation, harness.rules)
    if question.hook == LAYOUT:
        return example
    other = {"other": str(question.other)} if question.other else {}
    return replace(example, values={**question.values, **other, **example.values}, reproducers={})


def _with_changes(finding: Finding, changes: Count) -> Finding:
    """Adds the smallest input whose answer changed, whether or not that was for the worse."""
    if not changes.smallest:
        return finding
    given, change = changes.smallest
    place = f"{given.question.layout} on {shape_text(given.question.shape)}"
    lines = [
        f"the answer changed on {changes.failed:,} of {_inputs(changes.tried)}; the smallest is {place}",
        change.explanation.message,
        *change.explanation.notes,
    ]
    return replace(finding, warnings=("\n".join(lines),))
