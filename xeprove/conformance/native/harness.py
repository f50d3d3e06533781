"""Tries inputs on a library: against the properties, against a rule set, and against an older library."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xeprove.conformance.native.calls import Answer, Crash, LibraryCall, Unasked, Varying, answer_text
from xeprove.conformance.native.examination import (
    DETERMINISTIC,
    MAX_SWEPT_TILES,
    MAX_TILES,
    Examination,
    Failure,
    call_text,
    examine,
    reads_unset_memory,
)
from xeprove.conformance.native.forms import LAYOUT, family
from xeprove.conformance.native.library import Libraries
from xeprove.conformance.native.predictions import Broken, Prediction, Predictor, Undefined, replayed
from xeprove.conformance.native.sizes import Input, smaller
from xeprove.conformance.native.tally import MATCHES, NO_REGRESSION, SAME_ANSWERS, Criterion, Tally
from xeprove.properties.layout.explanation import Explanation
from xeprove.properties.layout.hooks import DYNAMIC, STATIC, sees_written_order
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.names import COVERAGE
from xeprove.properties.relations.answers import without_default_order
from xeprove.properties.relations.questions import Question
from xeprove.results.verdict import SEVERITY, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.xegpu.layout import Layout

_SHRINKING_ROUNDS, _CANDIDATES = 12, 24

Outcome = tuple[Criterion, Failure | None]


@dataclass(frozen=True)
class Harness:
    libraries: Libraries
    rules: RuleSet

    def outcomes(self, inputs: Sequence[Input], is_named: bool = False) -> list[list[Outcome]]:
        """What each input shows. One that the user named may be larger, and is never passed over in part."""
        most_tiles = MAX_TILES if is_named else MAX_SWEPT_TILES
        new, old = (
            library.converse(examine(each.question, most_tiles) for each in inputs) if library else []
            for library in (self.libraries.new, self.libraries.old)
        )
        counts = Counter(id(each.form) for each in inputs)
        forms = {id(each.form): each.form for each in inputs}
        predictors = {key: Predictor(self.rules, form, counts[key]) for key, form in forms.items()}
        found = []
        for n, given in enumerate(inputs):
            predictor = predictors[id(given.form)]
            shown = list(self._outcomes_of(given, new[n], predictor))
            if is_named and new[n].has_unlisted_tiles and not new[n].outcomes.get(COVERAGE):
                explanation = Explanation(f"a level has more than the limit of {MAX_TILES:,} tiles")
                shown.append((Criterion("", COVERAGE), Failure(Verdict.UNSUPPORTED, explanation)))
            if old:
                before = self._outcomes_of(given, old[n], predictor)
                shown += [(criterion._replace(is_previous=True), failure) for criterion, failure in before]
                shown += _changes(old[n], new[n])
            found.append(shown)
        return found

    def tally(self, inputs: Sequence[Input], only: str | None = None) -> Tally:
        tally = Tally()
        for given, outcomes in zip(inputs, self.outcomes(inputs)):
            for criterion, failure in outcomes:
                if only in (None, criterion.property):
                    tally.record(criterion, given, failure)
        return tally

    def shrink(self, tally: Tally) -> None:
        """Makes the sizes of each failing input smaller, for as long as it still fails."""
        shrinking = {
            criterion: count for criterion, count in tally.counts.items() if not criterion.is_previous
        }
        for _ in range(_SHRINKING_ROUNDS):
            tries = [
                (criterion, each)
                for criterion, count in shrinking.items()
                if count.smallest
                for each in smaller(count.smallest[0], _CANDIDATES)
            ]
            shrunk = {}
            for (criterion, given), outcomes in zip(tries, self.outcomes([each for _, each in tries])):
                for shown, failure in outcomes:
                    if shown == criterion and failure and shrinking[criterion].offer((given, failure)):
                        shrunk[criterion] = shrinking[criterion]
            shrinking = shrunk

    def _outcomes_of(self, given: Input, found: Examination, predictor: Predictor) -> Iterator[Outcome]:
        question = given.question
        for name, failure in found.outcomes.items():
            whole = "layouts" if question.hook == LAYOUT else question.hook
            yield Criterion(whole if name == DETERMINISTIC else family(question), name), failure
        for call, answer in found.answers.items():
            if isinstance(answer, Unasked):
                explanation = Explanation(f"{call_text(call, question)} cannot be called: {answer.cause}")
                yield Criterion(call.hook, MATCHES), Failure(Verdict.UNSUPPORTED, explanation)
            elif not (isinstance(answer, Varying) or (isinstance(answer, Crash) and answer.is_assertion)):
                predicted = predictor.answer(call, given)
                is_same = self.agree(call, question, answer, predicted)
                yield (
                    Criterion(call.hook, MATCHES),
                    None if is_same else _mismatch(call, question, answer, predicted),
                )

    def agree(self, call: LibraryCall, question: Question, answer: Answer, predicted: Prediction) -> bool:
        if isinstance(predicted, Undefined) and isinstance(answer, bool):
            # As everywhere else, a test that is undefined says no.
            return not answer
        if isinstance(predicted, Undefined):
            # An access out of bounds need not crash. It may leave a layout that makes no sense.
            is_senseless = isinstance(answer, Layout) and malformed(answer, question.other_shape)
            return isinstance(answer, Crash) or bool(is_senseless) or reads_unset_memory(call, question)
        if isinstance(answer, Layout) and not sees_written_order(self.rules, call.hook):
            answer = without_default_order(answer)
        return bool(answer == predicted)

    def replays(self, question: Question, failure: Failure) -> bool:
        """Whether a difference is still there when the hook runs on plain numbers."""
        if not failure.call:
            return True
        call, answer = failure.call
        return not self.agree(call, question, answer, replayed(self.rules, call, question))


def _first_difference(
    call: LibraryCall, first: Answer, second: Prediction
) -> tuple[LibraryCall, Answer, Prediction]:
    """Of two lists of starts for each id, the entries of the first id on which they differ."""
    if call.hook in (DYNAMIC, STATIC) and isinstance(first, tuple) and isinstance(second, tuple):
        shape, ids = call.arguments
        id, one, other = next(row for row in zip(ids, first, second) if row[1] != row[2])
        return replace(call, arguments=(shape, (id,))), (one,), (other,)
    return call, first, second


def _json(answer: Prediction) -> object:
    if isinstance(answer, tuple):
        return list(map(_json, answer))
    if isinstance(answer, Layout):
        return str(answer)
    return answer if answer is None or isinstance(answer, int) else _text(answer)


def _text(answer: Prediction) -> str:
    if isinstance(answer, Broken):
        return f"fails ({answer.cause})"
    return "is undefined" if isinstance(answer, Undefined) else answer_text(answer)


def _values(call: LibraryCall, **answers: Prediction) -> dict[str, object]:
    is_of_one_id = call.hook in (DYNAMIC, STATIC, "delinearize") and len(call.arguments[-1]) == 1
    id = {"id": call.arguments[-1][0]} if is_of_one_id else {}
    return {"hook": call.hook, **id, **{name: _json(each) for name, each in answers.items()}}


def _mismatch(call: LibraryCall, question: Question, answer: Answer, predicted: Prediction) -> Failure:
    call, answer, predicted = _first_difference(call, answer, predicted)
    message = f"{call_text(call, question)} {_text(answer)}, but the rule {_text(predicted)}"
    explanation = Explanation(message, _values(call, compiler=answer, rules=predicted))
    return Failure(Verdict.REFUTED, explanation, (call, answer))


def _changes(old: Examination, new: Examination) -> Iterator[Outcome]:
    """For each call that both libraries got: whether its answer changed, and whether for the worse."""
    worst = max((SEVERITY[each.verdict] for each in old.outcomes.values() if each), default=0)
    broken = [
        (name, failure)
        for name, failure in new.outcomes.items()
        if failure and not old.outcomes.get(name) and SEVERITY[failure.verdict] >= worst
    ]
    for call in (each for each in new.answers if each in old.answers):
        answers = old.answers[call], new.answers[call]
        if isinstance(answers[0], Varying | Unasked) or reads_unset_memory(call, new.question):
            continue
        changed = regressed = None
        # What comes of undefined behaviour may differ between two runs of one library.
        is_undefined = isinstance(answers[0], Crash) and isinstance(answers[1], Crash | Varying)
        if answers[0] != answers[1] and not is_undefined:
            narrowed, before, after = _first_difference(call, *answers)
            message = (
                f"{call_text(narrowed, new.question)} {_text(after)}, where the older one {_text(before)}"
            )
            values = _values(narrowed, compiler=after, previous=before)
            changed = Failure(Verdict.REFUTED, Explanation(message, values, [_comparison(old, new)]))
            for name, failure in broken[:1]:
                note = f"the new answer is wrong, as {name} now fails: {failure.explanation.message}"
                regressed = Failure(failure.verdict, Explanation(message, {**values, "breaks": name}, [note]))
        yield Criterion(call.hook, SAME_ANSWERS), changed
        yield Criterion(call.hook, NO_REGRESSION), regressed


def _comparison(old: Examination, new: Examination) -> str:
    was, now = (", ".join(name for name, failure in each.outcomes.items() if failure) for each in (old, new))
    after = f"the new answer fails {now}" if now else "no property fails on the new answer"
    return f"{after}, and {f'the old one failed {was}' if was else 'none failed on the old one'}"
