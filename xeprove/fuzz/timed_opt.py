"""mlir-opt as a hunt runs it: against a deadline, and with the same addresses each time."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import inf
from time import time

from xeprove import time_limits
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.process import MEMORY_VARIABLE

# A damaged pass takes gigabytes a second, and a symbolizer takes five times as long as the run that crashed.
_ENVIRONMENT = {MEMORY_VARIABLE: "1", "LLVM_DISABLE_SYMBOLIZATION": "1"}
# The parts of a crash's message that change from run to run, once memory is damaged.
_BY_CHANCE = re.compile(r" in mlir::\S+| \(\d{6,}\)")


class PastDeadlineError(Exception):
    pass


@dataclass(frozen=True)
class TimedOpt(MlirOpt):
    """Gives up at a time of day, however many modules of a batch hang."""

    deadline: float = inf
    # Whether addresses are the same on each run, so that a pass that reads stray memory does the same.
    has_fixed_addresses: bool = False

    def _command(self, passes: Sequence[str], generic: bool) -> list[str]:
        fixed = ["setarch", "-R"] if self.has_fixed_addresses else []
        return [*fixed, *super()._command(passes, generic)]

    def check_time(self) -> None:
        if time() >= self.deadline:
            raise PastDeadlineError

    def run(self, text: str, passes: Sequence[str] = (), generic: bool = True) -> Outcome:
        self.check_time()
        outcome = super().run(text, passes, generic)
        is_crash = outcome.status is Status.CRASHED
        return replace(outcome, cause=_BY_CHANCE.sub("", outcome.cause)) if is_crash else outcome


def with_fixed_addresses(tool: MlirOpt) -> TimedOpt:
    """Not every system has setarch, or lets it work."""
    plain = TimedOpt(tool.path, time_limits.HUNT_COMPILATION)
    fixed = replace(plain, has_fixed_addresses=True)
    return fixed if shutil.which("setarch") and fixed.run("module {}").ok else plain


@contextmanager
def until_deadline() -> Iterator[None]:
    """Ends quietly when a tool's time is up. Meanwhile compilers run in a hunt's environment."""
    added = {name: value for name, value in _ENVIRONMENT.items() if name not in os.environ}
    os.environ.update(added)
    try:
        with suppress(PastDeadlineError):
            yield
    finally:
        for name in added:
            del os.environ[name]
