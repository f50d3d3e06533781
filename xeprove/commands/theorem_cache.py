"""Keeps a theorem's findings for as long as the functions that it reaches are unchanged."""

from dataclasses import replace

from xeprove.results.counterexample import Step
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.runner.cache import Cache

# For each definition, its file and its first line.
Places = dict[str, tuple[str, int]]


class TheoremEntry:
    """`rules` has only the definitions that the theorem reaches. Moving them leaves the entry valid."""

    def __init__(self, cache: Cache, theorem: object, rules: RuleSet) -> None:
        self._cache, self._rules = cache, rules
        texts = sorted((name, rules.text(definition)) for name, definition in rules.definitions.items())
        self._shared_key = cache.key("theorem", theorem, texts)
        # Findings that name their rule set cannot be reused for another.
        self._own_key = cache.key(self._shared_key, rules.name) if self._shared_key else None

    def read(self) -> list[Finding] | None:
        kept = self._cache.read(self._shared_key) or self._cache.read(self._own_key)
        if kept is None:
            return None
        places, findings = kept
        return [self._relocated(finding, places) for finding in findings]

    def write(self, findings: list[Finding]) -> None:
        if self._shared_key is None:
            return
        places = {name: tuple(self._rules.place(name)) for name in self._rules.definitions}
        is_own = any(finding.counterexample for finding in findings)
        is_own = is_own or repr(self._rules.name)[1:-1] in repr(findings)
        self._cache.write(self._own_key if is_own else self._shared_key, (places, findings))

    def _relocated(self, finding: Finding, places: Places) -> Finding:
        """The finding, with its traces pointing to where the definitions stand now."""

        def moved(step: Step) -> Step:
            for name, (file, line) in places.items():
                definition = self._rules.definitions[name]
                if step.file == file and 0 <= step.line - line < len(self._rules.text(definition)):
                    return replace(step, file=definition.file, line=definition.line + step.line - line)
            return step

        if (example := finding.counterexample) is None:
            return finding
        traces = tuple(replace(trace, steps=tuple(map(moved, trace.steps))) for trace in example.traces)
        return replace(finding, counterexample=replace(example, traces=traces))
