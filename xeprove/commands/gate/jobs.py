"""Finds the gate's verdicts, before any is compared with the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from xeprove.commands.check import check
from xeprove.commands.gate.baseline import GateScope
from xeprove.commands.gate.inputs import GateInputs
from xeprove.commands.prove import prove_loaded
from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import Report, Result
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import DEFAULT, load_rules
from xeprove.runner.cache import Cache
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.toolchain import opt


class GateJobs:
    """The report on a rule set or a kernel is cached whole, since even reading a kernel runs the compiler."""

    def __init__(
        self, scope: GateScope, rules: str | None, settings: Settings, is_known: Callable[[Result], bool]
    ) -> None:
        self._scope = scope
        self._rules = rules
        self._settings = settings
        self._is_known = is_known
        self._cache = Cache(settings)
        self._proved: list[RuleSet] = []

    def run(self, inputs: GateInputs) -> tuple[Report, list[RuleSet]]:
        """Every verdict, and the rule sets that they are about."""
        jobs = [partial(check, inputs.specs, self._rules, self._settings)] if inputs.specs else []
        jobs += [partial(self._rule_set, name) for name in inputs.rules]
        jobs += [partial(self._kernels, inputs.kernels)] if inputs.kernels else []
        report = inputs.remarks
        for job in jobs:
            report += _or_error(job)
        errors = tuple({str(error): error for error in report.errors}.values())
        return replace(report, errors=errors, notes=tuple(dict.fromkeys(report.notes))), self._proved

    def _rule_set(self, name: str) -> Report:
        self._proved.append(rules := load_rules(name))
        scope = self._scope.max_rank, self._scope.groups
        return self._cached(("rule set", rules, scope), partial(prove_loaded, rules, *scope, self._settings))

    def _kernels(self, files: Sequence[str]) -> Report:
        """Those that the cache lacks are validated together, so that they share the workers."""
        rules, compiler = load_rules(self._rules or DEFAULT), opt.find(self._settings.mlir_opt)
        keys, reports = {}, {}
        for file in files:
            try:
                inputs = ("kernel", file, read_text(file), rules, self._scope.passes, compiler)
                keys[file] = self._cache.key(inputs)
                reports[file] = self._cache.read(keys[file], self._is_known)
            except InputError as error:
                reports[file] = Report(errors=(error,))
        missing = [file for file in files if not isinstance(reports[file], Report)]
        for file, validated in zip(missing, self._validate(missing) if missing else ()):
            reports[file] = _or_error(partial(check, [file], self._rules, self._settings)) + validated
            self._cache.write(keys[file], reports[file])
        return sum(reports.values(), Report())

    def _validate(self, files: Sequence[str]) -> list[Report]:
        from xeprove.commands.validate import validate_each

        try:
            with Workers(self._settings) as workers:
                return validate_each(files, self._scope.passes, workers)
        except InputError as error:
            return [Report(errors=(error,))] * len(files)

    def _cached(self, inputs: object, job: Callable[[], Report]) -> Report:
        key = self._cache.key(inputs)
        if not isinstance(report := self._cache.read(key, self._is_known), Report):
            self._cache.write(key, report := job())
        return report


def _or_error(job: Callable[[], Report]) -> Report:
    try:
        return job()
    except InputError as error:
        return Report(errors=(error,))
