"""Tasks whose behaviour is known, in a module that a worker can import."""

import os
import signal
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from xeprove.results.errors import InputError
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import eq
from xeprove.smt.solver import Sat
from xeprove.smt.terms import variable
from xeprove.toolchain.opt import MlirOpt


@dataclass(frozen=True)
class Echo:
    value: object
    delay: float = 0

    def __call__(self, prover):
        time.sleep(self.delay)
        return self.value


@dataclass(frozen=True)
class Identify:
    rules: RuleSet | None = None

    def __call__(self, prover):
        return os.getpid(), id(prover), id(self.rules)


@dataclass(frozen=True)
class Fail:
    how: str

    def __call__(self, prover):
        if self.how == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        raise InputError("unusable", "a.yaml", 3) if self.how == "input" else KeyError("a bug")


class KilledWhileAnswering:
    """Dies with a part of its answer sent, as a worker may when memory runs out."""

    def __call__(self, prover):
        def send(pipe, message):
            os.write(pipe.fileno(), message[:16])
            os.kill(os.getpid(), signal.SIGKILL)

        Connection._send = send
        return "an answer"


@dataclass(frozen=True)
class Compile:
    tool: MlirOpt

    def __call__(self, prover):
        return self.tool.run("")


@dataclass(frozen=True)
class Fermat:
    """Keeps Z3 busy, and has the signal arrive meanwhile."""

    number: int

    def __call__(self, prover):
        x, y, z = (variable(name, 1) for name in "xyz")
        assert isinstance(prover.solve(eq(x, y)), Sat)
        threading.Timer(0.3, os.kill, (os.getpid(), self.number)).start()
        return prover.solve(eq(x * x * x + y * y * y, z * z * z))


class InterruptFinalizer:
    """Ctrl-C as it strikes while one of Z3's objects is being freed."""

    def __call__(self, prover):
        type("Freed", (), {"__del__": lambda _: signal.raise_signal(signal.SIGINT)})()


def hanging_compiler(folder):
    """A program that never ends, and the file in which each run of it notes its process id."""
    script, started = folder / "hang", folder / "started"
    script.write_text(f"#!/bin/sh\necho $$ >> '{started}'\nexec sleep 60\n")
    script.chmod(0o755)
    return MlirOpt(str(script)), started


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
