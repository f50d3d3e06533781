"""The libMLIR of one mlir-opt, asked through the plugin."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from xeprove import time_limits
from xeprove.conformance.native.calls import (
    Answer,
    Crash,
    LibraryCall,
    Varying,
    module_text,
    read_answer,
    split_answers,
)
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.process import Ending, execute

T = TypeVar("T")

# A computation that yields the calls which it needs next, is sent their answers, and ends with a T.
Dialogue = Generator[Sequence[LibraryCall], Sequence[Answer], T]

# The bytes that unused memory is filled with, in the two runs of a call.
_FILLS = (0x55, 0x2A)


@dataclass(frozen=True)
class Library:
    tool: MlirOpt
    plugin: str

    def converse(self, dialogues: Iterable[Dialogue[T]]) -> list[T]:
        """Runs the dialogues side by side, so that each step of all of them needs one batch of calls."""
        waiting = dict(enumerate(dialogues))
        needs: dict[int, Sequence[LibraryCall]] = {}
        known: dict[LibraryCall, Answer] = {}
        results: dict[int, T] = {}
        while waiting:
            for n, dialogue in list(waiting.items()):
                try:
                    needs[n] = (
                        dialogue.send([known[call] for call in needs[n]]) if n in needs else next(dialogue)
                    )
                except StopIteration as end:
                    results[n] = end.value
                    del waiting[n]
            calls = list({call: None for n in waiting for call in needs[n] if call not in known})
            known.update(zip(calls, self.answers(calls)))
        return [results[n] for n in range(len(results))]

    def answers(self, calls: Sequence[LibraryCall]) -> list[Answer]:
        """Each call is made twice, in other processes, in another order and on other unused memory.

        Where the two answers differ, an earlier call may be to blame, so it is made twice more on its own.
        """
        texts = self._ask(calls, _FILLS[0])
        found = list(map(read_answer, texts, calls))
        again = [
            n for n in reversed(range(len(calls))) if calls[n].is_repeated and not isinstance(found[n], Crash)
        ]
        repeated = self._ask([calls[n] for n in again], _FILLS[1])
        unsure = [n for n, text in zip(again, repeated) if text != texts[n]]
        alone = (self._ask([calls[n] for n in unsure], fill, isolate=True) for fill in _FILLS)
        for n, *both in zip(unsure, *alone):
            first, second = (read_answer(text, calls[n]) for text in both)
            is_same = first == second or (isinstance(first, Crash) and isinstance(second, Crash))
            found[n] = first if is_same else Varying(first, second)
        return found

    def _ask(self, calls: Sequence[LibraryCall], fill: int, isolate: bool = False) -> list[str]:
        if not calls:
            return []
        options = [f"--load-pass-plugin={self.plugin}", "--pass-pipeline=builtin.module(xeprove-calls)"]
        command = [self.tool.path, "--mlir-disable-threading", *options]
        finished = execute(command, module_text(calls, fill, isolate), time_limits.PLUGIN_BATCH)
        if finished.ending is not Ending.EXITED or finished.code:
            said = finished.errors.strip().partition("\n")[0][:500]
            raise InputError(
                f"{self.tool.path} did not run the plugin to its end: {said or 'it was stopped'}"
            )
        return split_answers(finished.output, len(calls))


@dataclass(frozen=True)
class Libraries:
    """The library under test, and an older one to compare it with."""

    new: Library
    old: Library | None = None

    @property
    def versions(self) -> dict[str, str]:
        older = {"previous mlir-opt": self.old.tool.version} if self.old else {}
        return {"mlir-opt": self.new.tool.version, **older}
