"""Measures `validate` on whole kernels: CPU time, peak memory, and the ratio to compiling alone.

Usage: python benchmarks/pipelines.py [PATH...] [--mlir-opt PATH] [--pipeline LEVEL]

Each PATH is a kernel or a folder of them. Without --pipeline, a kernel's RUN lines give its passes.
With no PATH, it measures three 4096-cubed GEMMs. The last unrolls to ten times the ops of the first.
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
from tempfile import TemporaryDirectory

from xeprove.commands.validate.jobs import Request, jobs_of
from xeprove.runner.files import KERNELS, find_files
from xeprove.toolchain import opt
from xeprove.toolchain.passes import command_line, plan

GEMM = """\
// RUN: mlir-opt %s --gpu-lower-to-xevm-pipeline=xegpu-op-level=workgroup
#a = #xegpu.layout<sg_layout = [4, 4], sg_data = [{rows}, 32], inst_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [4, 4], sg_data = [32, 32], inst_data = [16, 16]>
!a = !xegpu.tensor_desc<{block}x32xf16, #a>
!b = !xegpu.tensor_desc<32x128xf16, #b>
!c = !xegpu.tensor_desc<{block}x128xf32, #a>
!sum = vector<{block}x128xf32>
gpu.module @m {{
  gpu.func @gemm(%A: memref<4096x4096xf16>, %B: memref<4096x4096xf16>, %C: memref<4096x4096xf32>) kernel {{
    %first = arith.constant 0 : index
    %step = arith.constant 32 : index
    %depth = arith.constant 4096 : index
    %height = arith.constant {block} : index
    %width = arith.constant 128 : index
    %x = gpu.block_id x
    %y = gpu.block_id y
    %row = arith.muli %x, %height : index
    %column = arith.muli %y, %width : index
    %ta = xegpu.create_nd_tdesc %A : memref<4096x4096xf16> -> !a
    %tb = xegpu.create_nd_tdesc %B : memref<4096x4096xf16> -> !b
    %tc = xegpu.create_nd_tdesc %C : memref<4096x4096xf32> -> !c
    %start = xegpu.load_nd %tc[%row, %column] <{{layout = #a}}> : !c -> !sum
    %sum = scf.for %k = %first to %depth step %step iter_args(%so_far = %start) -> !sum {{
      %va = xegpu.load_nd %ta[%row, %k] <{{layout = #a}}> : !a -> vector<{block}x32xf16>
      %vb = xegpu.load_nd %tb[%k, %column] <{{layout = #b}}> : !b -> vector<32x128xf16>
      %next = "xegpu.dpas"(%va, %vb, %so_far) <{{layout_a = #a, layout_b = #b, layout_cd = #a}}>
        : (vector<{block}x32xf16>, vector<32x128xf16>, !sum) -> !sum
      scf.yield %next : !sum
    }}
    xegpu.store_nd %sum, %tc[%row, %column] <{{layout = #a}}> : !sum, !c
    gpu.return
  }}
}}
"""
# The rows of one subgroup's tile. Every 8 of them unroll to 4 dpas ops.
GEMM_ROWS = (16, 64, 160)


def write_gemms(folder: str) -> list[str]:
    files = [Path(folder, f"gemm-4096-with-{rows // 2}-dpas.mlir") for rows in GEMM_ROWS]
    for file, rows in zip(files, GEMM_ROWS):
        file.write_text(GEMM.format(rows=rows, block=4 * rows))
    return list(map(str, files))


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


def print_table(files: Sequence[str], tool: opt.MlirOpt, level: str | None) -> None:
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


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", metavar="PATH")
    parser.add_argument("--mlir-opt")
    parser.add_argument("--pipeline", metavar="LEVEL")
    arguments = parser.parse_args()
    files, errors = find_files(arguments.paths, KERNELS)
    if errors:
        parser.error(str(errors[0]))
    with TemporaryDirectory() as folder:
        print_table(files or write_gemms(folder), opt.require(arguments.mlir_opt), arguments.pipeline)
    return 0


if __name__ == "__main__":
    sys.exit(main())
