"""`prove` and `diff`: theorems about rule sets, for all sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, groupby, zip_longest

from xeprove.commands.theorem_cache import TheoremEntry
from xeprove.properties import completeness
from xeprove.properties.claims import Theorem
from xeprove.properties.groups import GROUPS, hooks_of, load_group
from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import load_rules
from xeprove.runner.cache import Cache
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.smt.interrupts import interruptible
from xeprove.smt.solver import Prover

DEFAULT_RANK = 3
MAX_PROOF_RANK = 6

# Several theorems each decide some cases of one property. Of their verdicts, the first in this list stands.
_PRECEDENCE = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.UNSUPPORTED, Verdict.PROVED, Verdict.VACUOUS)

_restricted = lru_cache(maxsize=64)(RuleSet.restricted)


@dataclass(frozen=True)
class TheoremTask:
    theorem: Theorem
    rules: RuleSet
    # The theorem can call only these hooks, so its entry in the cache depends on no others.
    hooks: tuple[str, ...]
    unprovable: frozenset[str]

    def __call__(self, prover: Prover) -> list[Finding] | InputError:
        try:
            return self.theorem.decide(_restricted(self.rules, self.hooks), prover, self.unprovable)
        except InputError as error:
            return error


def prove(rules: str, max_rank: int, only: Sequence[str] | None, settings: Settings) -> Report:
    """The theorems, with a note on what the rules refuse needlessly."""
    loaded = load_rules(rules)
    report = prove_loaded(loaded, max_rank, only, settings)
    if report.errors:
        return report
    return report + Report(notes=_completeness(loaded, max_rank, _chosen(only, max_rank), settings))


def prove_loaded(rules: RuleSet, max_rank: int, only: Sequence[str] | None, settings: Settings) -> Report:
    groups = {name: load_group(name).theorems(max_rank) for name in _chosen(only, max_rank)}
    return _run(groups, rules, {"rules": rules.name, "max_rank": max_rank}, settings)


def _completeness(
    rules: RuleSet, max_rank: int, groups: Sequence[str], settings: Settings
) -> tuple[str, ...]:
    cache, notes = Cache(settings), []
    for group in (each for each in groups if each in completeness.HOOKS):
        part = _restricted(rules, completeness.HOOKS[group])
        key = cache.key("completeness", group, max_rank, part.fingerprint(*part.definitions))
        if (note := cache.read(key)) is None:
            with interruptible():
                note, is_final = completeness.note(group, part, max_rank, Prover(settings.timeout))
            if is_final:
                cache.write(key, note)
        notes.append(note)
    return tuple(notes)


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
    # For each group and property, the findings of the theorems so far.
    parts: dict[str, dict[str, list[Finding]]] = {group: {} for group in groups}
    errors: dict[str, InputError] = {}
    batches = _batches(groups, in_parallel=settings.jobs > 1 or bool(settings.scheduler))
    cache = Cache(settings)
    with Workers(replace(settings, cache=None)) as workers:
        for number, planned in enumerate(batches, 1):
            batch = [(group, theorem) for group, theorem in planned if group not in errors]
            tasks = [
                TheoremTask(
                    theorem, rules, hooks_of(group, theorem), _unprovable(parts[group], settings.timeout)
                )
                for group, theorem in batch
            ]
            outcomes = _decided(tasks, cache, workers, f"proving, step {number} of {len(batches)}")
            for (group, _), outcome in zip(batch, outcomes):
                if isinstance(outcome, InputError):
                    errors.setdefault(group, outcome)
                elif group not in errors:
                    for finding in outcome:
                        parts[group].setdefault(finding.property, []).append(finding)
    results = [
        replace(each, scope={**each.scope, **scope}).at(group, rules.name, _line(each, rules))
        for group, properties in parts.items()
        for each in map(_merged, properties.values())
        # After an error, what has been refuted stands. The rest was cut short.
        if each.counterexample or group not in errors
    ]
    return Report(tuple(results), tuple({str(each): each for each in errors.values()}.values()))


def _decided(
    tasks: Sequence[TheoremTask], cache: Cache, workers: Workers, label: str
) -> list[list[Finding] | InputError]:
    entries = [
        TheoremEntry(cache, (task.theorem, task.unprovable), _restricted(task.rules, task.hooks))
        for task in tasks
    ]
    known = [entry.read() for entry in entries]
    outcomes: list[list[Finding] | InputError] = [findings or [] for findings in known]
    missing = [position for position, findings in enumerate(known) if findings is None]
    for outcome, position in zip(workers.run([tasks[position] for position in missing], label), missing):
        outcomes[position] = outcome
        if not isinstance(outcome, InputError):
            entries[position].write(outcome)
    return outcomes


def _batches(groups: dict[str, Sequence[Theorem]], in_parallel: bool) -> list[list[tuple[str, Theorem]]]:
    """One process takes a theorem at a time, so as to skip what has failed. Several take a rank at a time."""
    if not in_parallel:
        return [[(group, theorem)] for group, theorems in groups.items() for theorem in theorems]
    ranks = [
        [
            [(group, theorem) for theorem in batch]
            for _, batch in groupby(theorems, key=lambda each: each.rank)
        ]
        for group, theorems in groups.items()
    ]
    return [list(chain.from_iterable(filter(None, batches))) for batches in zip_longest(*ranks)]


def _line(finding: Finding, rules: RuleSet) -> int:
    """The line of the first hook that the finding is about and the user's file defines."""
    places = [rules.place(hook) for hook in finding.scope.get("hooks", ())]
    return next((place.line for place in places if place.file == rules.name), 1)


def _unprovable(parts: dict[str, list[Finding]], timeout: float) -> frozenset[str]:
    """The properties that are refuted, or undecided with their time spent. No later theorem proves them."""
    return frozenset(
        name
        for name, each in parts.items()
        if any(part.verdict is Verdict.REFUTED for part in each)
        or sum(part.seconds for part in each if part.verdict is Verdict.UNKNOWN) >= timeout
    )


def _merged(parts: list[Finding]) -> Finding:
    """One finding for a property, from those of the theorems that each decided some of its cases."""
    first = min(parts, key=lambda part: _PRECEDENCE.index(part.verdict))
    alike = [part for part in parts if part.verdict is first.verdict] if not first.counterexample else [first]
    return replace(
        first,
        method=", ".join({name: None for part in alike for name in part.method.split(", ") if name}),
        assumptions=tuple({text: None for part in alike for text in part.assumptions}),
        seconds=sum(part.seconds for part in parts),
        warnings=tuple({text: None for part in parts if part is not first for text in part.warnings}),
    )
