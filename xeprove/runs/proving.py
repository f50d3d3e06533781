"""`prove` and `diff`: theorems about rule sets, for all sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from xeprove.lang.ruleset import RuleSet
from xeprove.model.errors import InputError, suggestion
from xeprove.model.result import Finding, Report, Verdict
from xeprove.properties.claims import Theorem
from xeprove.properties.groups import GROUPS, load_group
from xeprove.rulesets import load_rules
from xeprove.runs.settings import Settings
from xeprove.runs.workers import Workers
from xeprove.solver.prover import Prover

DEFAULT_RANK = 3
MAX_PROOF_RANK = 6

# Of the shares of one property, the verdict that comes first here stands.
_PRECEDENCE = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.UNSUPPORTED, Verdict.PROVED, Verdict.VACUOUS)


@dataclass(frozen=True)
class Prove:
    theorem: Theorem
    rules: RuleSet
    settled: frozenset[str]

    def __call__(self, prover: Prover) -> list[Finding] | InputError:
        try:
            return self.theorem.decide(self.rules, prover, self.settled)
        except InputError as error:
            return error


def prove(rules: str, max_rank: int, only: Sequence[str] | None, settings: Settings) -> Report:
    loaded = load_rules(rules)
    groups = {name: load_group(name).theorems(max_rank) for name in _chosen(only, max_rank)}
    return _run(groups, loaded, {"rules": loaded.name, "max_rank": max_rank}, settings)


def diff(old: str, new: str, max_rank: int, only: Sequence[str] | None, settings: Settings) -> Report:
    return diff_loaded(load_rules(old), load_rules(new), max_rank, only, settings)


def diff_loaded(
    old: RuleSet, new: RuleSet, max_rank: int, only: Sequence[str] | None, settings: Settings
) -> Report:
    groups = {name: load_group(name).differences(old, max_rank) for name in _chosen(only, max_rank)}
    return _run(groups, new, {"old": old.name, "rules": new.name, "max_rank": max_rank}, settings)


def _chosen(only: Sequence[str] | None, max_rank: int) -> list[str]:
    if not 1 <= max_rank <= MAX_PROOF_RANK:
        raise InputError(f"the rank must be between 1 and {MAX_PROOF_RANK}, not {max_rank}")
    for name in only or ():
        if name not in GROUPS:
            raise InputError(f"unknown group '{name}'{suggestion(name, GROUPS)}")
    return [name for name in GROUPS if not only or name in only]


def _run(
    groups: dict[str, Sequence[Theorem]], rules: RuleSet, scope: dict[str, object], settings: Settings
) -> Report:
    report = Report()
    with Workers(settings) as workers:
        for group, theorems in groups.items():
            findings, error = _decide_group(group, theorems, rules, workers)
            if error and str(error) not in map(str, report.errors):
                report += Report(errors=(error,))
            scoped = [replace(each, scope={**each.scope, **scope}) for each in findings]
            report += Report(tuple(each.at(group, rules.name, _line(each, rules)) for each in scoped))
    return report


def _line(finding: Finding, rules: RuleSet) -> int:
    """The line of the first hook that the finding is about and the user's file defines."""
    places = [rules.place(hook) for hook in finding.scope.get("hooks", ())]
    return next((place.line for place in places if place.file == rules.name), 1)


def _decide_group(
    group: str, theorems: Sequence[Theorem], rules: RuleSet, workers: Workers
) -> tuple[list[Finding], InputError | None]:
    shares: dict[str, list[Finding]] = {}
    settings = workers.settings
    # Alone, each theorem can skip what the one before it settled. Several workers take a rank at a time.
    together = settings.jobs > 1 or settings.scheduler
    waves = [
        list(wave) for _, wave in groupby(theorems, key=lambda each: each.rank if together else id(each))
    ]
    for number, wave in enumerate(waves, 1):
        settled = frozenset(name for name, each in shares.items() if _is_settled(each, settings.timeout))
        tasks = [Prove(theorem, rules, settled) for theorem in wave]
        for outcome in workers.run(tasks, f"{group}, rank {wave[0].rank}, step {number} of {len(waves)}"):
            if isinstance(outcome, InputError):
                # What has been refuted stands. The rest was cut short, so it is not reported.
                return [each for each in map(_merged, shares.values()) if each.counterexample], outcome
            for finding in outcome:
                shares.setdefault(finding.property, []).append(finding)
    return [_merged(each) for each in shares.values()], None


def _is_settled(shares: list[Finding], timeout: float) -> bool:
    """Refuted, or undecided with its time spent. Either way no later share can make it proved."""
    undecided = sum(share.seconds for share in shares if share.verdict is Verdict.UNKNOWN)
    return undecided >= timeout or any(share.verdict is Verdict.REFUTED for share in shares)


def _merged(shares: list[Finding]) -> Finding:
    first = min(shares, key=lambda share: _PRECEDENCE.index(share.verdict))
    alike = (
        [share for share in shares if share.verdict is first.verdict] if not first.counterexample else [first]
    )
    return replace(
        first,
        method=", ".join({part: None for share in alike for part in share.method.split(", ") if part}),
        assumptions=tuple({text: None for share in alike for text in share.assumptions}),
        seconds=sum(share.seconds for share in shares),
    )
