"""`hunt`: search a real mlir-opt for bugs, and write one reproducer for each."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, cycle, islice
from math import inf, isfinite
from pathlib import Path
from time import time

from xeprove import time_limits
from xeprove.fuzz.coverage import Coverage
from xeprove.fuzz.generator.choices import Scenario
from xeprove.fuzz.reproducers import TITLES, Reproducer, file_name
from xeprove.fuzz.tally import COLUMNS, KernelTally
from xeprove.fuzz.tasks import Reduced, ReduceTask, Searched, SearchTask
from xeprove.fuzz.triage import BugBuckets, BugProfile, signature
from xeprove.fuzz.trial import BugClass, KernelHarness, KernelTrial
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Result, Verdict
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Task, Workers
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.validation.driver import PROPERTY

# The scenarios of the batches, in turn. Each has one, and then the passes with more patterns get more.
TURNS = (
    *Scenario,
    *(Scenario.WORKGROUP, Scenario.LANES, Scenario.WORKGROUP, Scenario.PROPAGATED_WORKGROUP),
    *(Scenario.BLOCKING, Scenario.WORKGROUP, Scenario.LANES, Scenario.PROPAGATED_LANES, Scenario.WORKGROUP),
    *(Scenario.FROM_VECTOR, Scenario.TO_XEVM, Scenario.LANES, Scenario.FROM_VECTOR, Scenario.VIEW_FOLD),
)
BATCH = 24
# A kernel that goes through the whole pipeline takes as long as this many others.
_PIPELINE_COST = 6
_MAX_REASONS = 5
# A round of work starts with this many batches, and doubles up to the most.
_FIRST_ROUND, _LARGEST_ROUND = 6, 96


class Hunt:
    """Rounds of tasks: the suspects of one round are shrunk in the next, beside new batches.

    Results are taken in the order of the tasks, so the number of processes does not change them.
    """

    def __init__(
        self,
        out: str | Path,
        seconds: float | None = None,
        kernels: int | None = None,
        seed: int = 0,
        announce: Callable[[str], None] = lambda _: None,
        against: str | None = None,
    ) -> None:
        """`against` names an older mlir-opt. Only what has got worse since then counts as a bug."""
        self.against = against
        self.out, self.seed, self.kernels, self.announce = Path(out), seed, kernels, announce
        self.seconds = seconds if seconds is not None else inf if kernels is not None else time_limits.HUNT
        if seconds is not None and not (seconds > 0 and isfinite(seconds)):
            raise InputError(f"--seconds must be a positive number, not {seconds:g}")
        if kernels is not None and kernels < 1:
            raise InputError(f"--kernels must be at least 1, not {kernels}")
        self.was_interrupted = False
        self._start = time()
        self._buckets, self._tally = BugBuckets(), KernelTally()
        self._bugs: dict[BugProfile, Result] = {}
        self._written: set[Path] = set()
        self._unfinished: dict[str, KernelTrial] = {}
        self._coverage = dict.fromkeys(Scenario, Coverage())

    def run(self, settings: Settings) -> Report:
        """An interrupt ends the search, and the report has what was found until then."""
        tool = opt.require(settings.mlir_opt)
        older = (
            opt.named_tool(self.against, "--against", time_limits.HUNT_COMPILATION) if self.against else None
        )
        harness = replace(KernelHarness.of(tool), older=KernelHarness.of(older) if older else None)
        if not harness.scenarios:
            raise InputError(f"{tool.path} has none of the passes that hunt tries")
        self._prepare_folder()
        try:
            try:
                self._search(harness.until(self._start + self.seconds), settings)
            except KeyboardInterrupt:
                self.was_interrupted = True
            self._write_up_the_rest(
                harness.until(time() + time_limits.HUNT_WRITE_UP),
                Prover(min(settings.timeout, time_limits.HUNT_WRITE_UP)),
            )
        except KeyboardInterrupt:
            self.was_interrupted = True
        return opt.report_on(tool) + _about(harness) + self._report()

    def _write_up_the_rest(self, harness: KernelHarness, prover: Prover) -> None:
        for suspect in self._buckets.waiting():
            smallest = self._unfinished.get(suspect.kernel.text, suspect)
            if suspect.bug_class is not BugClass.REFUSAL and all(
                map(self._buckets.is_novel, (suspect, smallest))
            ):
                self._take(replace(ReduceTask(harness, smallest, shrinks=False)(prover), suspect=suspect))

    def _prepare_folder(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise InputError("is not a folder, which --out needs", str(self.out))
        self.out.mkdir(parents=True, exist_ok=True)
        if not os.access(self.out, os.W_OK):
            raise InputError("cannot be written", str(self.out))

    def _search(self, harness: KernelHarness, settings: Settings) -> None:
        # The last of the time is kept for shrinking.
        searching = harness.until(harness.tool.deadline - min(0.15 * self.seconds, 15))
        batches = self._batches(searching)
        # Against the clock, rounds stay short, so that little is left unshrunk at the end.
        largest = _LARGEST_ROUND if self.kernels or settings.scheduler else _FIRST_ROUND * settings.jobs
        size = _FIRST_ROUND
        quiet = replace(settings, cache=None, progress=lambda *_: self._show(settings))
        with Workers(quiet) as workers:
            while time() < harness.tool.deadline:
                searches = list(islice(batches, size)) if time() < searching.tool.deadline else []
                tasks = self._with_reductions(searches, harness)
                if not tasks:
                    return
                for done in workers.run(tasks, "hunting"):
                    self._take(done)
                size = min(2 * size, largest)

    def _with_reductions(
        self, searches: list[SearchTask], harness: KernelHarness
    ) -> list[Task[Reduced | Searched]]:
        """Miscompiles come first. The other suspects are many, and must not crowd out the search."""
        reductions = [
            ReduceTask(harness, each, tuple(self._buckets.bugs)) for each in self._buckets.waiting()
        ]
        grave = sum(each.suspect.bug_class is BugClass.MISCOMPILE for each in reductions)
        end = grave + len(searches) // 2 if searches else None
        return [*reductions[:grave], *searches, *reductions[grave:end]]

    def _batches(self, harness: KernelHarness) -> Iterator[SearchTask]:
        """Each is steered by what the rounds before its own have tried and found."""
        scenarios = harness.scenarios
        # A short hunt has smaller batches, so that it reaches every scenario.
        usual = max(1, min(BATCH, self.kernels // len(scenarios))) if self.kernels else BATCH
        left = self.kernels or inf
        for batch, scenario in enumerate(cycle(each for each in TURNS if each in scenarios)):
            size = int(min(left, -(-usual // _PIPELINE_COST) if scenario.is_pipeline else usual))
            if not size:
                return
            left -= size
            known = tuple(self._buckets.bugs)
            yield SearchTask(harness, scenario, self.seed, batch, size, self._coverage[scenario], known)

    def _show(self, settings: Settings) -> None:
        tried = self._tally.total("tried")
        label = f"hunting: {tried} kernels, {len(self._bugs)} bugs"
        if self.kernels:
            settings.progress(label, tried, self.kernels)
        else:
            settings.progress(label, int(min(time() - self._start, self.seconds)), int(self.seconds))

    def _take(self, done: Reduced | Searched) -> None:
        if isinstance(done, Searched):
            for trial in done.trials:
                self._tally.add(trial)
            self._coverage[done.scenario] = self._coverage[done.scenario].extended(done.trials)
            self._buckets.suspect(each for each in done.trials if each.bug_class and not each.is_old)
        elif done.unfinished:
            self._unfinished[done.suspect.kernel.text] = done.unfinished
        elif self._buckets.record(done.suspect, done.reproducer.trial if done.reproducer else None):
            assert done.reproducer
            self._keep(done.reproducer)

    def _keep(self, reproducer: Reproducer) -> None:
        bug = reproducer.trial
        result, bug_class, text = bug.result, signature(bug).bug_class, bug.kernel.text
        assert result and result.counterexample
        wanted = self.out / file_name(bug)
        # A file of an earlier hunt, which someone may have edited, is never replaced.
        names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
        for path in names:
            files = {path: text, path.with_suffix(".md"): reproducer.bug_report(path.name)}
            if all(_is_free_for(file, content) for file, content in files.items()):
                break
        for file in (file for file in files if not file.exists()):
            write_whole(file, files[file])
            self._written.add(file)
        for superseded in self._bugs.keys() - set(self._buckets.bugs):
            old = Path(self._bugs.pop(superseded).file)
            for file in self._written & {old, old.with_suffix(".md")}:
                file.unlink(missing_ok=True)
        scope = {**result.scope, "class": str(bug_class), "corners": sorted(bug.kernel.features)}
        scope["recipe"] = {"scenario": bug.kernel.recipe.scenario.name, **bug.kernel.essential_choices}
        example = replace(result.counterexample, reproducers={"mlir": text})
        # A refusal is a bug here, and must fail the run.
        expected = Verdict.PROVED if bug_class is BugClass.REFUSAL else None
        placed = replace(
            result, check=path.stem, file=str(path), scope=scope, counterexample=example, expected=expected
        )
        self._bugs[BugProfile.of(bug)] = placed
        self.announce(f"{TITLES[bug_class]}: {path}")

    def _report(self) -> Report:
        results = [
            result
            for bug_class in BugClass
            for each, result in self._bugs.items()
            if each.signature.bug_class is bug_class
        ]
        for column, verdict in (("proved", Verdict.PROVED), ("undecided", Verdict.UNKNOWN)):
            if not self._bugs and (number := self._tally.total(column)):
                finding = Finding(PROPERTY, verdict, f"{number} generated kernels are {column}")
                previous = verdict if self._tally.old[column] == number else None
                results.append(replace(finding.at("hunt", str(self.out), 1), previous=previous))
        classes = Counter(each.signature.bug_class for each in self._bugs)
        found = "; ".join(f"{TITLES[bug_class]}: {classes[bug_class]}" for bug_class in BugClass)
        notes = [
            f"kernels from seed {self.seed}\n{self._tally.table()}",
            f"distinct bugs in {self.out}: {found}",
        ]
        if reasons := [f"{number} × {why}" for why, number in self._tally.reasons.most_common(_MAX_REASONS)]:
            notes.insert(0, "\n".join(["the commonest reasons why kernels are undecided", *reasons]))
        if self.against:
            old = ", ".join(f"{self._tally.old[column]} {column}" for column in COLUMNS[2:])
            notes.append(f"kernels left out, since {self.against} does no better: {old}")
            if not results and self._tally.old:
                finding = Finding(PROPERTY, Verdict.TESTED, "no generated kernel has got worse")
                results.append(finding.at("hunt", str(self.out), 1))
        if left := len(self._buckets.waiting()):
            notes.append(
                f"{left} more failures were not shrunk in time; a longer hunt may find bugs among them"
            )
        errors = []
        if not results and not self.was_interrupted:
            errors.append(InputError(f"no kernel was validated, of {self._tally.total('tried')} tried"))
        return Report(tuple(results), tuple(errors), tuple(notes))


def _is_free_for(file: Path, content: str) -> bool:
    return not file.exists() or (file.is_file() and file.read_bytes() == content.encode())


def _about(harness: KernelHarness) -> Report:
    """Names the older compiler, and any pass that this build lacks."""
    path, release = harness.tool.path, harness.facts.release
    notes = tuple(
        f"{path} lacks --{release.passes[role]}, which {release.name} has, so it is not hunted"
        for role in harness.lacking
    )
    tools = {"previous mlir-opt": harness.older.tool.version} if harness.older else {}
    return Report(notes=notes, tools=tools)
