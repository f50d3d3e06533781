"""Makes numbered mutants, and judges the validator's verdict on each."""

import random
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from time import process_time

from tests.validation.mutants.mutations import MUTATIONS
from tests.validation.mutants.printer import generic
from tests.validation.mutants.sites import cloned, live_sites
from tests.validation.mutants.subjects import Subject
from tests.validation.oracle import Comparison, Inputs, Runs
from xeprove.ir.core import Op
from xeprove.results.verdict import Verdict
from xeprove.semantics.assumptions import Assumption
from xeprove.validation.driver import validate_function

# Tried after the standard inputs, if those agree and the validator has proved or refuted.
FURTHER_INPUTS = tuple(Inputs(seed) for seed in (4, 5, 7, 11))
# Tried before a refutation is called a false alarm.
LAST_INPUTS = tuple(Inputs(seed) for seed in range(12, 44))
# After this many draws in a row that give nothing new, the mutants count as used up.
MAX_REPEATS = 1000


class Judgement(StrEnum):
    # Proved, although some run differs.
    FALSE_PROOF = "false proof"
    # Refuted, although no run differs, not even on the inputs of the counterexample.
    FALSE_ALARM = "false alarm"
    # Some run differs, and the validator neither proves nor refutes.
    MISSED = "missed"
    # The validator raised an exception.
    CRASHED = "crashed"
    # No run differs, and the validator neither proves nor refutes.
    OPEN = "open"
    # The oracle cannot run the mutant.
    UNCHECKED = "unchecked"
    AGREED = "agreed"


@dataclass
class Mutant:
    subject: Subject
    target: Op
    mutation: str = "no mutation"
    change: str = ""

    def __str__(self):
        return f"{self.subject}, {self.mutation}" + (f": {self.change}" if self.change else "")

    def texts(self):
        """The modules of the source and of the mutated target, in generic form."""
        subject = self.subject
        return [generic(module, subject.release, {subject.target: self.target}) for module in subject.modules]


@dataclass(frozen=True)
class Trial:
    judgement: Judgement
    # The validator's verdict and message.
    verdict: str
    message: str
    comparison: Comparison
    # The CPU time of the validator alone.
    seconds: float

    def __str__(self):
        runs = f"the runs {self.comparison.runs}" + (
            f": {self.comparison.reason}" if self.comparison.reason else ""
        )
        return f"{self.verdict}: {self.message}\n    {runs}"


def _sites(subject, function):
    return live_sites(function, subject.levels[1], subject.release)


@cache
def _original_sites(subject):
    return _sites(subject, subject.target)


@dataclass(frozen=True)
class Plan:
    """A mutant that is yet to be made: the numbers of a site in the target, and of a change that suits it."""

    subject: Subject
    mutation: str
    site: int
    change: int

    def mutant(self):
        target = cloned(self.subject.target)
        site = _sites(self.subject, target)[self.site]
        place = f"{site.op.name} (op {list(target.walk()).index(site.op)})"
        description, change = list(MUTATIONS[self.mutation](site))[self.change]
        change()
        return Mutant(self.subject, target, self.mutation, f"{place} {description}".strip())


def plans(subjects, seed):
    """A sequence without repeats. A mutation is drawn first, then a release and a pass, then the rest."""

    @cache
    def choices(mutation):
        by_pass = {}
        for subject in subjects:
            sites = [n for n, site in enumerate(_original_sites(subject)) if any(MUTATIONS[mutation](site))]
            if sites:
                by_pass.setdefault((subject.release, subject.pass_name), []).append((subject, sites))
        return list(by_pass.values())

    chance, seen, repeats = random.Random(seed), set(), 0
    while repeats < MAX_REPEATS:
        repeats += 1
        mutation = chance.choice(sorted(MUTATIONS))
        if choices(mutation):
            subject, sites = chance.choice(chance.choice(choices(mutation)))
            site = chance.choice(sites)
            changes = list(MUTATIONS[mutation](_original_sites(subject)[site]))
            if (plan := Plan(subject, mutation, site, chance.randrange(len(changes)))) not in seen:
                seen.add(plan)
                repeats = 0
                yield plan


def _replays(counterexample):
    """The oracle's random data are not the validator's, so the given values are tried with several.

    Most of those have corner values, since a counterexample may need a NaN in one cell.
    """
    given = dict(counterexample.values.get("inputs", {}))
    seed = given.pop("seed", 0)
    return [Inputs(each, given) for each in dict.fromkeys((seed, 0, 1, 2, *range(3, 32, 4)))]


def judge(mutant, prover):
    subject = mutant.subject
    comparison = subject.reference.compare(mutant.target)
    started = process_time()
    try:
        finding = validate_function(subject.source, mutant.target, prover, subject.options)
    except Exception as error:  # One crash must not end a run of thousands.
        return Trial(Judgement.CRASHED, "exception", repr(error), comparison, process_time() - started)
    seconds, further = process_time() - started, ()
    if finding.verdict is Verdict.PROVED:
        further = FURTHER_INPUTS
        if Assumption.SURFACE_LIMITS in finding.assumptions:
            # The proof says that it leaves out offsets which do not fit in 32 bits.
            further = tuple(Inputs(seed, keeps_limits=True) for seed in (0, 1, 2, 3, 4, 5, 7, 11))
            comparison = subject.reference.compare(mutant.target, further)
    elif finding.verdict is Verdict.REFUTED:
        further = (*_replays(finding.counterexample), *FURTHER_INPUTS, *LAST_INPUTS)
    if further and comparison.runs is not Runs.DIFFER:
        second = subject.reference.compare(mutant.target, further)
        comparison = comparison if second.runs is Runs.UNDECIDED else second
    if finding.verdict is Verdict.REFUTED and comparison.runs is Runs.AGREE:
        given = finding.counterexample.values["inputs"]
        if any(name.endswith(".address") for name in given):
            comparison = Comparison(Runs.UNDECIDED, "the oracle cannot put a buffer at a given address")
    return Trial(
        _judgement(finding.verdict, comparison.runs),
        str(finding.verdict),
        finding.message,
        comparison,
        seconds,
    )


def _judgement(verdict, runs):
    if runs is Runs.UNDECIDED:
        return Judgement.UNCHECKED
    if verdict is Verdict.PROVED:
        return Judgement.FALSE_PROOF if runs is Runs.DIFFER else Judgement.AGREED
    if verdict is Verdict.REFUTED:
        return Judgement.AGREED if runs is Runs.DIFFER else Judgement.FALSE_ALARM
    return Judgement.MISSED if runs is Runs.DIFFER else Judgement.OPEN
