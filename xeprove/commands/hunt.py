"""`hunt`: search a real mlir-opt for faults, and write one reproducer for each."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, cycle, islice
from math import inf, isfinite
from pathlib import Path
from time import time

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator.layouts import know_compiler
from xeprove.fuzz.reproducers import TITLES, file_name
from xeprove.fuzz.tally import Tally
from xeprove.fuzz.tasks import Reduce, Reduced, Search, Searched
from xeprove.fuzz.triage import Ledger, Profile, signature
from xeprove.fuzz.trial import Kind, TimedOpt, Trial
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Result, Verdict
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Task, Workers
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.validation.driver import PROPERTY

DEFAULT_SECONDS = 60.0
# Seconds for the proof of one kernel. They are small, so more time is better spent on others.
DEFAULT_TIMEOUT = 3.0

# The targets of the batches, in turn. The passes with more patterns get more of them.
_TURNS = (
    *(Target.WORKGROUP, Target.FOLD, Target.LANES, Target.BLOCKING, Target.WORKGROUP, Target.XEGPU_FOLD),
    *(Target.WORKGROUP, Target.PROPAGATION, Target.LANES, Target.BLOCKING, Target.WORKGROUP, Target.FOLD),
)
_BATCH = 24
_MAX_DOUBTS = 5
# Seconds without an answer after which mlir-opt counts as hung. A batch takes it a tenth of one.
_HANG = 3.0
_MEMORY = 2**20
# Seconds, after the limit or an interrupt, for writing up failures that were not shrunk.
_GRACE = 1.0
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
    ) -> None:
        self.out, self.seed, self.kernels, self.announce = Path(out), seed, kernels, announce
        self.seconds = seconds if seconds is not None else inf if kernels is not None else DEFAULT_SECONDS
        if seconds is not None and not (seconds > 0 and isfinite(seconds)):
            raise InputError(f"--seconds must be a positive number, not {seconds:g}")
        if kernels is not None and kernels < 1:
            raise InputError(f"--kernels must be at least 1, not {kernels}")
        self.was_interrupted = False
        self._start = time()
        self._ledger, self._tally = Ledger(), Tally()
        self._faults: dict[Profile, Result] = {}
        self._written: set[str] = set()
        self._unfinished: dict[str, Trial] = {}

    def run(self, settings: Settings) -> Report:
        """An interrupt ends the search, and the report has what was found until then."""
        tool = opt.require(settings.mlir_opt)
        targets = _targets(tool)
        self._prepare_folder()
        limited = _confined(tool)
        try:
            self._search(replace(limited, deadline=self._start + self.seconds), targets, settings)
        except KeyboardInterrupt:
            self.was_interrupted = True
        last, prover = replace(limited, deadline=time() + _GRACE), Prover(min(settings.timeout, _GRACE))
        for suspect in self._ledger.waiting():
            plainest = self._unfinished.get(suspect.kernel.text, suspect)
            if suspect.kind is not Kind.REFUSAL and all(map(self._ledger.is_novel, (suspect, plainest))):
                self._take(replace(Reduce(last, plainest, shrinks=False)(prover), suspect=suspect))
        return self._report(tool)

    def _prepare_folder(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise InputError("is not a folder, which --out needs", str(self.out))
        self.out.mkdir(parents=True, exist_ok=True)
        if not os.access(self.out, os.W_OK):
            raise InputError("cannot be written", str(self.out))

    def _search(self, tool: TimedOpt, targets: Collection[Target], settings: Settings) -> None:
        # The last of the time is kept for shrinking.
        searching = replace(tool, deadline=tool.deadline - min(0.15 * self.seconds, 15))
        batches = self._batches(searching, targets)
        # Against the clock, rounds stay short, so that little is left unshrunk at the end.
        largest = _LARGEST_ROUND if self.kernels or settings.scheduler else _FIRST_ROUND * settings.jobs
        size = _FIRST_ROUND
        quiet = replace(settings, cache=None, progress=lambda *_: self._show(settings))
        with Workers(quiet) as workers:
            while time() < tool.deadline:
                searches = list(islice(batches, size)) if time() < searching.deadline else []
                tasks = self._with_reductions(searches, tool)
                if not tasks:
                    return
                for done in workers.run(tasks, "hunting"):
                    self._take(done)
                size = min(2 * size, largest)

    def _with_reductions(self, searches: list[Search], tool: TimedOpt) -> list[Task[Reduced | Searched]]:
        """Miscompiles come first. The other suspects are many, and must not crowd out the search."""
        reductions = [Reduce(tool, each, tuple(self._ledger.faults)) for each in self._ledger.waiting()]
        grave = sum(each.suspect.kind is Kind.MISCOMPILE for each in reductions)
        end = grave + len(searches) // 2 if searches else None
        return [*reductions[:grave], *searches, *reductions[grave:end]]

    def _batches(self, tool: TimedOpt, targets: Collection[Target]) -> Iterator[Search]:
        major = tool.version.partition(".")[0]
        compiler = know_compiler("llvm23-dev" if major.isdigit() and int(major) > 22 else "llvm22", Prover())
        for batch, target in enumerate(cycle(each for each in _TURNS if each in targets)):
            if (size := min(_BATCH, self.kernels - batch * _BATCH) if self.kernels else _BATCH) <= 0:
                return
            yield Search(tool, compiler, target, self.seed, batch, size)

    def _show(self, settings: Settings) -> None:
        tried = self._tally.total("tried")
        label = f"hunting: {tried} kernels, {len(self._faults)} faults"
        if self.kernels:
            settings.progress(label, tried, self.kernels)
        else:
            settings.progress(label, int(min(time() - self._start, self.seconds)), int(self.seconds))

    def _take(self, done: Reduced | Searched) -> None:
        if isinstance(done, Searched):
            self._tally.merge(done.tally)
            self._ledger.suspect(done.failures)
        elif done.unfinished:
            self._unfinished[done.suspect.kernel.text] = done.unfinished
        elif self._ledger.settle(done.suspect, done.reproducer):
            assert done.reproducer
            self._keep(done.reproducer)

    def _keep(self, fault: Trial) -> None:
        result, kind, text = fault.result, signature(fault).kind, fault.kernel.text
        assert result and result.counterexample
        wanted = self.out / file_name(fault)
        # A file of an earlier hunt, which someone may have edited, is never replaced.
        names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
        path = next(
            each
            for each in names
            if not each.exists() or (each.is_file() and each.read_bytes() == text.encode())
        )
        if not path.exists():
            write_whole(path, text)
            self._written.add(str(path))
        for superseded in self._faults.keys() - set(self._ledger.faults):
            if (file := self._faults.pop(superseded).file) in self._written:
                Path(file).unlink(missing_ok=True)
        scope = {**result.scope, "class": str(kind), "corners": sorted(fault.kernel.corners)}
        example = replace(result.counterexample, reproducers={"mlir": text})
        # A refusal is a fault here, and must fail the run.
        expected = Verdict.PROVED if kind is Kind.REFUSAL else None
        placed = replace(
            result, check=path.stem, file=str(path), scope=scope, counterexample=example, expected=expected
        )
        self._faults[Profile.of(fault)] = placed
        self.announce(f"{TITLES[kind]}: {path}")

    def _report(self, tool: opt.MlirOpt) -> Report:
        results = [
            result for kind in Kind for each, result in self._faults.items() if each.signature.kind is kind
        ]
        for column, verdict in (("proved", Verdict.PROVED), ("undecided", Verdict.UNKNOWN)):
            if not self._faults and (number := self._tally.total(column)):
                finding = Finding(PROPERTY, verdict, f"{number} generated kernels are {column}")
                results.append(finding.at("hunt", str(self.out), 1))
        classes = Counter(each.signature.kind for each in self._faults)
        found = "; ".join(f"{TITLES[kind]}: {classes[kind]}" for kind in Kind)
        notes = [
            f"kernels from seed {self.seed}\n{self._tally.table()}",
            f"distinct faults in {self.out}: {found}",
        ]
        if doubts := [f"{number} × {why}" for why, number in self._tally.doubts.most_common(_MAX_DOUBTS)]:
            notes.insert(0, "\n".join(["the commonest reasons why kernels are undecided", *doubts]))
        if left := len(self._ledger.waiting()):
            notes.append(
                f"{left} more failures were not shrunk in time; a longer hunt may find faults among them"
            )
        errors = []
        if not results and not self.was_interrupted:
            errors.append(InputError(f"no kernel was validated, of {self._tally.total('tried')} tried"))
        return Report(tuple(results), tuple(errors), tuple(notes), {"mlir-opt": tool.version})


def _targets(tool: opt.MlirOpt) -> list[Target]:
    """Those whose passes this release has."""
    if not (outcome := tool.run("module {}")).ok:
        raise InputError(f"{tool.path} fails on an empty module: {outcome.cause}")
    found = []
    for target in Target:
        with suppress(InputError):
            # Only a pass that it does not know raises. One that crashes or hangs is for the hunt to find.
            replace(tool, timeout=_HANG).run("module {}", target.passes)
            found.append(target)
    if not found:
        raise InputError(f"{tool.path} has none of the passes that hunt tries")
    return found


def _confined(tool: opt.MlirOpt) -> TimedOpt:
    """A build with a sanitizer cannot start under a memory limit, and not every system has setarch."""
    plain = TimedOpt(tool.path, _HANG)
    limited = replace(plain, memory=_MEMORY)
    return next(
        (each for each in (replace(limited, is_steady=True), limited) if each.run("module {}").ok), plain
    )
