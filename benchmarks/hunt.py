"""How many single-pass kernels a hunt generates, compiles and validates in a second of processor time.

Usage: python benchmarks/hunt.py [MLIR_OPT] [--batches N]
"""

import os
import sys
from argparse import ArgumentParser

from xeprove import time_limits
from xeprove.commands.hunt import BATCH, TURNS
from xeprove.fuzz.coverage import Coverage
from xeprove.fuzz.tasks import SearchTask
from xeprove.fuzz.trial import KernelHarness
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.toolchain import opt

GOAL = 20


def processor_time() -> float:
    """Of this process and of the compilers that it has run."""
    return sum(os.times()[:4])


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("mlir_opt", nargs="?")
    parser.add_argument("--batches", type=int, default=2, help="for each turn that a pass has in a hunt")
    arguments = parser.parse_args()
    harness = KernelHarness.of(opt.require(arguments.mlir_opt))
    print(f"LLVM {harness.tool.version}")

    all_kernels, all_seconds = 0, 0.0
    for scenario in (each for each in harness.scenarios if len(each.roles) == 1):
        batches, start = range(arguments.batches * TURNS.count(scenario)), processor_time()
        tasks = [SearchTask(harness, scenario, 0, batch, BATCH, Coverage(), ()) for batch in batches]
        with Workers(Settings(timeout=time_limits.HUNT_PROOF)) as workers:
            kernels = sum(len(done.trials) for done in workers.run(tasks, "hunting"))
        seconds = processor_time() - start
        print(f"{scenario.passes(harness.facts.release)[0]}: {kernels / seconds:.1f} a second", flush=True)
        all_kernels, all_seconds = all_kernels + kernels, all_seconds + seconds
    print(f"all {all_kernels} kernels: {all_kernels / all_seconds:.1f} a second; the goal is {GOAL}")
    return int(all_kernels / all_seconds < GOAL)


if __name__ == "__main__":
    sys.exit(main())
