"""Compares a run's results with a baseline's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from xeprove.commands.gate.baseline import Entry, GateScope, Key, Paths
from xeprove.report.phrases import counted, place
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Exit, Finding, Report, Result, Verdict

# The property that fails when the gate is asked to prove less than its baseline has.
STILL_CHECKED = "still-checked"
RECORD = "--update records"


def compare_results(report: Report, entries: Mapping[Key, Sequence[Entry]], paths: Paths) -> Report:
    """The report with known failures marked as expected, and with what has vanished added."""
    keys = [paths.key(result) for result in report.results]
    left = {key: sorted(each, key=lambda entry: not entry.witness) for key, each in entries.items()}
    # Equal entries pair off first, since one name may stand for several checks.
    known = [_take_equal(result, left.get(key, [])) for result, key in zip(report.results, keys)]
    results, notes, unrecorded = [], [], 0
    for result, key, is_known in zip(report.results, keys, known):
        if is_known:
            passes = result.exit_code is Exit.OK
            results.append(result if passes else replace(result, expected=result.verdict))
            continue
        before = left[key].pop() if left.get(key) else None
        results.append(_with_history(result, before) if result.exit_code else result)
        if before and not result.exit_code:
            change = f"'{result.check}': {result.property} was {before.verdict} and is now {result.verdict}"
            notes.append(f"{place(result)}: {change}; {RECORD} that")
        elif not result.exit_code:
            unrecorded += 1
    if unrecorded:
        notes.append(f"the baseline lacks {counted(unrecorded, 'new verdict')}, which {RECORD}")
    # An input that could not be read has not vanished, and fails the run anyway.
    gone = [] if report.errors else _vanished(left, results, paths)
    return replace(report, results=(*results, *gone), notes=(*report.notes, *notes))


def _take_equal(result: Result, entries: list[Entry]) -> bool:
    for entry in entries:
        if entry == Entry.of(result, witnessed=bool(entry.witness)):
            entries.remove(entry)
            return True
    return False


def _with_history(result: Result, before: Entry | None) -> Result:
    history = f"{before.verdict} in the baseline" if before else "not in the baseline"
    first, newline, rest = result.message.partition("\n")
    return replace(result, message=f"{first} ({history}){newline}{rest}")


def _vanished(
    left: Mapping[Key, Sequence[Entry]], results: Sequence[Result], paths: Paths
) -> Iterator[Result]:
    missing: dict[tuple[str, str], list[str]] = {}
    for (file, check, name), entries in left.items():
        if entries:
            missing.setdefault((file, check), []).append(name)
    present = {paths.key(result)[:2]: result for result in results}
    undecided = {paths.key(each)[:2]: each for each in results if each.exit_code is Exit.NOT_PROVED}
    for (file, check), names in missing.items():
        if cause := undecided.get((file, check)):
            # A property is reported only once those that it rests on are proved.
            message = f"{', '.join(names)} went unreported, as {cause.property} is {cause.verdict}"
            yield Finding(STILL_CHECKED, Verdict.UNKNOWN, message).at(check, cause.file, cause.line)
            continue
        remains = present.get((file, check))
        what = f"{', '.join(names)} vanished from this check" if remains else "this check vanished"
        shown, line = (remains.file, remains.line) if remains else (paths.shown(file), 1)
        yield _less_checked(what, f"'{check}' in {shown}", {"vanished": names}).at(check, shown, line)


def compare_scope(before: GateScope, now: GateScope, baseline: str) -> Report:
    """A narrower scope weakens proofs and leaves their verdicts as they were, so it is a failure too."""
    losses = {
        f"--max-rank fell from {before.max_rank} to {now.max_rank}": now.max_rank < before.max_rank,
        f"--pass was {' '.join(before.passes)}": bool(before.passes) and now.passes != before.passes,
        f"--rules was {before.rules or 'not given'}": now.rules != before.rules,
        f"--native was given, with --sweep {before.native}": now.native < before.native,
    }
    if lost := [text for text, happened in losses.items() if happened]:
        finding = _less_checked("; ".join(lost), "the gate's options", {"changed": lost})
        return Report((finding.at("the gate's options", baseline, 1),))
    return Report(notes=() if now == before else (f"the options differ from the baseline's; {RECORD} them",))


def _less_checked(what: str, subject: str, values: Mapping[str, object]) -> Finding:
    message = f"{what}; if that is meant, {RECORD} it"
    return Finding(STILL_CHECKED, Verdict.REFUTED, message, Counterexample(subject, values))
