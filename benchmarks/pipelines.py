"""Measures `validate` on whole kernels: CPU time, peak memory, and the ratio to compiling alone.

Usage: python benchmarks/pipelines.py PATH... [--mlir-opt PATH] [--pipeline LEVEL]

Each PATH is a kernel or a folder of them. Without --pipeline, a kernel's RUN lines give its passes.
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xeprove.commands.validate.jobs import Request, jobs_of
from xeprove.runner.files import KERNELS, find_files
from xeprove.toolchain import opt
from xeprove.toolchain.passes import command_line, plan


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    output: str


def measure(command: Sequence[str]) -> Cost:
    """The CPU time of a process and its children, and the peak memory of the largest of them."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def compiling_alone(file: str, tool: opt.MlirOpt, level: str | None) -> float:
    """The CPU time of the passes that are validated, with no IR printed between them."""
    seconds = 0.0
    for job in jobs_of(file, Request.checked((), level)).jobs:
        passes = map(opt.flag, command_line(tool, plan(tool, job.header.passes).steps))
        options = ["--mlir-disable-threading", "--allow-unregistered-dialect", "--split-input-file"]
        seconds += measure([tool.path, file, *options, *passes]).seconds
    return seconds


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--mlir-opt")
    parser.add_argument("--pipeline", metavar="LEVEL")
    arguments = parser.parse_args()
    files, errors = find_files(arguments.paths, KERNELS)
    if errors:
        parser.error(str(errors[0]))
    tool, level = opt.require(arguments.mlir_opt), arguments.pipeline
    options = ["--format=json", f"--mlir-opt={tool.path}", *([f"--pipeline={level}"] if level else [])]

    print(f"| Kernel, on {tool.version} | Verdicts | CPU time | Peak memory | Compiling alone | Ratio |")
    print("|---|---|---|---|---|---|")
    for file in files:
        cost = measure([sys.executable, "-m", "xeprove", "validate", file, *options])
        results = json.loads(cost.output)["results"] if cost.output else []
        verdicts = Counter(each["verdict"] for each in results if each["property"] == "same-behaviour")
        if not verdicts:
            print(f"| {Path(file).stem} | none | | | | |", flush=True)
            continue
        alone = compiling_alone(file, tool, level)
        told = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
        print(
            f"| {Path(file).stem} | {told} | {cost.seconds:.1f} s | {cost.mebibytes:.0f} MiB "
            f"| {alone:.2f} s | {cost.seconds / alone:.0f} |",
            flush=True,
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
