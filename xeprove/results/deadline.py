"""Runs one decision under its time limit."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from xeprove.results.verdict import Finding, Verdict
from xeprove.smt.solver import OutOfTimeError, Prover
from xeprove.smt.terms import TooLargeError


def within_budget(name: str, prover: Prover, decide: Callable[[], Finding]) -> Finding:
    """Decide one property inside its time limit, and time it. Running out is `unknown`."""
    start = perf_counter()
    try:
        with prover.budget():
            finding = decide()
    except OutOfTimeError:
        finding = Finding(name, Verdict.UNKNOWN, f"no answer within the timeout of {prover.timeout:g} s")
    except TooLargeError as error:
        finding = Finding(name, Verdict.UNKNOWN, str(error))
    return replace(finding, seconds=perf_counter() - start)
