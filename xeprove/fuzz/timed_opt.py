"""mlir-opt as a hunt runs it: against a deadline, in little memory, and with the same addresses each time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from time import time

from xeprove import time_limits
from xeprove.toolchain.opt import MlirOpt, Outcome, Status

_MEMORY_KIB = 2**20
# The parts of a crash's message that change from run to run, once memory is damaged.
_BY_CHANCE = re.compile(r" in mlir::\S+| \(\d{6,}\)")


class PastDeadlineError(Exception):
    pass


@dataclass(frozen=True)
class TimedOpt(MlirOpt):
    """Gives up at a time of day, however many modules of a batch hang."""

    deadline: float = inf
    # The most memory that a run may take, in KiB, or 0 for any. A damaged pass takes gigabytes a second.
    memory: int = 0
    # Whether addresses are the same on each run, so that a pass that reads stray memory does the same.
    is_steady: bool = False

    def _command(self, passes: Sequence[str], generic: bool) -> list[str]:
        limit = ["sh", "-c", f'ulimit -d {self.memory}; exec "$@"', "sh"] if self.memory else []
        steady = ["setarch", "-R"] if self.is_steady else []
        return [*limit, *steady, *super()._command(passes, generic)]

    def check_time(self) -> None:
        if time() >= self.deadline:
            raise PastDeadlineError

    def run(self, text: str, passes: Sequence[str] = (), generic: bool = True) -> Outcome:
        self.check_time()
        outcome = super().run(text, passes, generic)
        is_crash = outcome.status is Status.CRASHED
        return replace(outcome, cause=_BY_CHANCE.sub("", outcome.cause)) if is_crash else outcome


def confined(tool: MlirOpt) -> TimedOpt:
    """A build with a sanitizer cannot start under a memory limit, and not every system has setarch."""
    plain = TimedOpt(tool.path, time_limits.HUNT_COMPILATION)
    limited = replace(plain, memory=_MEMORY_KIB)
    return next(
        (each for each in (replace(limited, is_steady=True), limited) if each.run("module {}").ok), plain
    )
