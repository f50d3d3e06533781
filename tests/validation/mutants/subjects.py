"""The steps of real compilations whose targets are mutated."""

import re
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tests.validation.oracle import Launch, Reference
from xeprove.ir.core import Op, functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_outcome
from xeprove.toolchain.release import LEVELS, LLVM_22, RELEASES, Release, Role
from xeprove.validation.pair import Options
from xeprove.xegpu.level import Level

KERNELS = Path(__file__).parents[1] / "mutant_kernels"
LANES = 16

_TO_SUBGROUPS = [(Role.PROPAGATION, "subgroup"), Role.WORKGROUP, "cse", "lower-affine"]
_TO_INSTRUCTIONS = [(Role.PROPAGATION, "inst"), Role.BLOCKING, "canonicalize", "cse"]
_TO_LANES = [(Role.PROPAGATION, "lane"), Role.PEEPHOLE, (Role.PROPAGATION, "lane"), Role.LANE]
_CLEANUP = ["canonicalize", "cse", "loop-invariant-code-motion", Role.LINEARIZATION, "canonicalize"]
_TO_XEVM = ["arith-expand", "convert-math-to-xevm", Role.TO_XEVM]
# The first level and the passes, by the word on a kernel's START line.
PIPELINES = {
    "workgroup": (Level.WORKGROUP, [*_TO_SUBGROUPS, *_TO_INSTRUCTIONS, *_TO_LANES, *_CLEANUP, *_TO_XEVM]),
    "subgroup": (Level.SUBGROUP, [*_TO_LANES, *_CLEANUP, *_TO_XEVM]),
    "lane": (Level.LANE, [*_CLEANUP, *_TO_XEVM]),
    "vector": (Level.SUBGROUP, [Role.FROM_VECTOR]),
    "views": (Level.SUBGROUP, [Role.VIEW_FOLD, Role.DESCRIPTOR_FOLD]),
}


@dataclass(eq=False)
class Subject:
    release: Release
    kernel: str
    position: int
    pass_name: str
    # The modules before and after the pass.
    modules: tuple[Op, Op]
    levels: tuple[Level, Level]
    subgroups: int

    def __str__(self):
        return f"{self.release.major} {self.kernel} step {self.position} ({self.pass_name})"

    @cached_property
    def source(self):
        return functions(self.modules[0])["k"]

    @cached_property
    def target(self):
        return functions(self.modules[1])["k"]

    @property
    def options(self):
        source, target = self.levels
        return Options(subgroups=self.subgroups, lanes=LANES, source_level=source, target_level=target)

    @cached_property
    def reference(self):
        launches = {
            Level.WORKGROUP: Launch(),
            Level.SUBGROUP: Launch(self.subgroups),
            Level.LANE: Launch(self.subgroups, LANES),
        }
        return Reference(self.source, *(launches[level] for level in self.levels))


@dataclass
class Pool:
    subjects: list[Subject] = field(default_factory=list)
    # Each step that the compiler refused, with its reason.
    refusals: list[str] = field(default_factory=list)


def installed():
    """The major versions that have an mlir-opt on PATH."""
    return [release.major for release in RELEASES if shutil.which(f"mlir-opt-{release.major}")]


def compile_kernels(majors):
    """Each step that changes a kernel, for each of the releases."""
    pool = Pool()
    for major in majors:
        tool = MlirOpt(f"mlir-opt-{major}")
        for start in PIPELINES:
            paths = [
                path
                for path in sorted(KERNELS.glob("*.mlir"))
                if _header(path, "START") == [start] and str(major) in _header(path, "RELEASES")
            ]
            _compile(tool, paths, *PIPELINES[start], pool)
    return pool


def _header(path, key):
    return re.search(rf"^// {key}: (.*)", path.read_text(), re.MULTILINE)[1].split()


def _pass_names(release, steps):
    for step in steps:
        role, kind = step if isinstance(step, tuple) else (step, None)
        if not isinstance(role, Role):
            yield role
        elif role in release.passes and not (release is LLVM_22 and kind == "subgroup"):
            yield release.passes[role] + (f"=layout-kind={kind}" if kind else "")


def _compile(tool, paths, level, steps, pool):
    def module(path, outcome):
        reading = read_outcome(outcome, Chunk(path.name, 1, path.read_text()))
        if reading.error:
            raise reading.error
        return reading.module

    def ops(text):
        return re.sub(r" loc\(.*\)", "", text).strip()

    release, outcomes = tool.release, tool.run_many([path.read_text() for path in paths])
    stages = {path: (outcome.output, module(path, outcome)) for path, outcome in zip(paths, outcomes)}
    for position, name in enumerate(_pass_names(release, steps)):
        levels = LEVELS.get(release.role_of(name), (level, level))
        outcomes = tool.run_many([text for text, _ in stages.values()], [name])
        for (path, (text, before)), outcome in zip(list(stages.items()), outcomes):
            # The lane distribution of LLVM 23 can report an error and still succeed.
            error = re.search(r"error: (.*)", outcome.diagnostics)
            if error or not outcome.ok:
                pool.refusals.append(f"{release.major} {path.stem} at {name}: {outcome.cause or error[1]}")
                if levels[0] is not levels[1]:
                    del stages[path]
            elif ops(outcome.output) != ops(text):
                stages[path] = outcome.output, module(path, outcome)
                modules, subgroups = (before, stages[path][1]), int(*_header(path, "SUBGROUPS"))
                bare = name.partition("=")[0]
                pool.subjects.append(Subject(release, path.stem, position, bare, modules, levels, subgroups))
        level = levels[1]
