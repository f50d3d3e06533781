"""`prove --suggest`: guess a guard from examples, prove it, and learn from each counterexample."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xeprove.commands.prove import prove, prove_loaded
from xeprove.properties.guards import text
from xeprove.properties.guards.conditions import LANES_AS_WRITTEN, Condition
from xeprove.properties.guards.examples import Examples
from xeprove.properties.guards.learner import learn
from xeprove.properties.layout import names
from xeprove.properties.layout.soundness import (
    CompletenessClaim,
    LayoutOnShape,
    NoneRefused,
    forms_of_rank,
    refused_sound_layout,
)
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report, Result, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.syntax import parse_rules
from xeprove.rules.loader import SHIPPED, hooks, is_shipped, load_rules
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings
from xeprove.smt.interrupts import interruptible
from xeprove.smt.solver import Prover
from xeprove.xegpu.syntax import parse_layout

_GROUP = "layout"
_MAX_ROUNDS = 12


def prove_and_suggest(
    rules: str, max_rank: int, only: Sequence[str] | None, file: str, settings: Settings
) -> Report:
    """The report of `prove`, with the suggestion as a note. The file is written only with a proved guard."""
    loaded = load_rules(rules)
    if only and _GROUP not in only:
        raise InputError(f"--suggest guards the group '{_GROUP}', which --only leaves out")
    if os.path.isdir(file):
        raise InputError("is a folder; name a file for the suggested rules", file)
    if is_shipped(file):
        raise InputError("is among the shipped rule sets; name another file for the suggested rules", file)
    parts = [part.file for layer in loaded.layers for part in layer if os.path.isfile(part.file)]
    if os.path.exists(file) and any(os.path.samefile(file, each) for each in parts):
        raise InputError("is an input of this run; name another file for the suggested rules", file)
    report = prove(rules, max_rank, only, settings)
    if report.errors:
        return report
    try:
        with interruptible():
            note = _Synthesis(loaded, max_rank, file, settings).note(_refuted(report))
    except InputError as error:
        return report + Report(errors=(error,))
    return report + Report(notes=(note,))


def _refuted(report: Report) -> dict[LayoutOnShape, list[Result]]:
    found: dict[LayoutOnShape, list[Result]] = {}
    for result in report.results:
        if result.check == _GROUP and result.counterexample:
            values = result.counterexample.values
            found.setdefault(
                LayoutOnShape(parse_layout(values["layout"]), tuple(values["shape"])), []
            ).append(result)
    return found


class _Synthesis:
    def __init__(self, rules: RuleSet, max_rank: int, file: str, settings: Settings) -> None:
        self.rules, self.max_rank, self.file, self.settings = rules, max_rank, file, settings
        self.prover = Prover(settings.timeout)
        # For each property that fails although the tiles fit, the first layout on which it does.
        self.wrong_formulas: dict[str, LayoutOnShape] = {}

    def note(self, refuted: dict[LayoutOnShape, list[Result]]) -> str:
        if not refuted:
            return self._declined("no layout property is refuted, so there is no check to suggest")
        if any(each.property == names.FLATTENING for results in refuted.values() for each in results):
            return self._declined("no useful guard exists: the bug is in the formula of flatten")
        examples = Examples(self.prover, self.rules, self.max_rank)
        proved: tuple[list[Condition], LayoutOnShape | NoneRefused] | None = None
        for _ in range(_MAX_ROUNDS):
            self._learn_from(refuted, examples)
            guard = learn(examples.sound, examples.unsound, examples.constants)
            if not guard or examples.is_useless(guard) or (proved and guard == proved[0]):
                break
            guarded = self._guarded(guard)
            report = self._proof(guarded)
            if refuted := _refuted(report):
                continue
            if report.exit_code and not proved:
                return self._undecided(guard, report)
            if report.exit_code:
                break
            refused = refused_sound_layout(self.prover, self._completeness_claims(guarded))
            proved = guard, refused
            if isinstance(refused, NoneRefused) or refused in examples.sound:
                break
            examples.sound[refused] = None
        if proved is None:
            return self._declined(self._why_none())
        write_whole(self.file, self._text(proved[0]))
        return "\n".join(self._suggestion(*proved, examples))

    def _learn_from(self, refuted: dict[LayoutOnShape, list[Result]], examples: Examples) -> None:
        for placed, results in refuted.items():
            examples.add_unsound(placed)
            for result in results if examples.fails_by_formula(placed) else ():
                self.wrong_formulas.setdefault(result.property, placed)

    def _text(self, guard: Sequence[Condition]) -> str:
        parent = self.rules.name
        if parent not in SHIPPED:
            folder = Path(self.file).parent.resolve()
            parent = os.path.relpath(Path(parent).parent.resolve() / Path(parent).name, folder)
            parent = f"./{parent}" if parent in SHIPPED else parent
        return text.rule_file(guard, self.rules, parent)

    def _guarded(self, guard: Sequence[Condition]) -> RuleSet:
        return RuleSet(self.file, [*self.rules.layers, (parse_rules(self._text(guard), self.file),)], hooks())

    def _proof(self, guarded: RuleSet) -> Report:
        """A wrong guess mostly fails at a low rank, which is quick to try."""
        settings = replace(self.settings, cache=None)
        for rank in sorted({min(2, self.max_rank), self.max_rank}):
            report = prove_loaded(guarded, rank, [_GROUP], settings)
            if report.exit_code:
                break
        return report

    def _completeness_claims(self, guarded: RuleSet) -> Iterator[Iterator[CompletenessClaim]]:
        for rank in range(1, self.max_rank + 1):
            problems = forms_of_rank(self.prover, self.rules, rank)
            yield (CompletenessClaim(each, each.accepted(guarded), each.accepted()) for each in problems)

    def _declined(self, reason: str) -> str:
        return f"{reason}; {self.file} was not written"

    def _why_none(self) -> str:
        if not self.wrong_formulas:
            return f"no useful guard was found that leaves {self.rules.name} an ordinary layout to accept"
        name, placed = next(iter(self.wrong_formulas.items()))
        return (
            f"no useful guard was found, and the bug is in a formula: {name} fails on {placed}, "
            "although its tiles divide the shape"
        )

    def _undecided(self, guard: Sequence[Condition], report: Report) -> str:
        unproved = ", ".join(each.property for each in report.results if each.verdict is not Verdict.PROVED)
        reason = f"this guard fits every example, but {unproved or report.errors[0]} is not proved with it"
        return "\n  ".join([self._declined(reason), *text.formula(guard)])

    def _suggestion(
        self, guard: Sequence[Condition], refused: LayoutOnShape | NoneRefused, examples: Examples
    ) -> Iterator[str]:
        name = self.rules.name
        yield f"suggested guard: {self.file} extends {name} with this check of each dimension i of the shape"
        yield from (f"    {line}" for line in text.formula(guard))
        yield "  In C++, once sg_data and lane_data are filled in:"
        yield from (f"    {line}" for line in text.cpp(guard))
        yield f"  With it, every layout property is proved for all sizes through rank {self.max_rank}."
        if refused is NoneRefused.PROVED:
            yield f"  It is proved to be the weakest: every layout of {name} that it refuses is unsound."
            yield f"  Above rank {self.max_rank}, it may refuse sound layouts."
        elif refused is NoneRefused.NOT_FOUND:
            yield "  It is not proved to be the weakest, although no sound layout that it refuses was found."
        else:
            yield f"  It is not the weakest: it refuses {refused}, which is sound."
        if lost := examples.ordinary_layout_lost(guard, LANES_AS_WRITTEN):
            yield (
                f"  For layouts {LANES_AS_WRITTEN.layouts}, the bug is in a formula and no useful "
                f"guard was found. This one refuses even {lost}, so mend the formula instead."
            )
