"""Times `validate` on kernels of N and of ten times N ops. Needs mlir-opt.

Usage: python benchmarks/validate_scaling.py [--ops N]
"""

import resource
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from xeprove.commands.validate import validate
from xeprove.runner.settings import Settings

VECTOR = "vector<16x16xf32>"
HEAD = """\
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>
!t = !xegpu.tensor_desc<16x16xf32, #a>
gpu.module @m {{ gpu.func @k(%src: {memref}, %dst: {memref}) {{
%in = xegpu.create_nd_tdesc %src : {memref} -> !t
%out = xegpu.create_nd_tdesc %dst : {memref} -> !t
"""


def load(name: str, descriptor: str, row: int, column: int = 0) -> str:
    return f"%{name} = xegpu.load_nd %{descriptor}[{row}, {column}] <{{layout = #a}}> : !t -> {VECTOR}"


def store(name: str, row: int, column: int = 0) -> str:
    return f"xegpu.store_nd %{name}, %out[{row}, {column}] <{{layout = #a}}> : {VECTOR}, !t"


def compute(name: str, op: str, *operands: str) -> str:
    return f"%{name} = {op} {', '.join(f'%{each}' for each in operands)} {{layout_result_0 = #a}} : {VECTOR}"


def chain(ops: int) -> list[str]:
    steps = [compute(f"v{n + 1}", ("arith.addf", "arith.mulf")[n % 2], f"v{n}", "v0") for n in range(ops)]
    return [load("v0", "in", 0), *steps, store(f"v{ops}", 0)]


def updates(ops: int, row: int, column: int, source: str) -> list[str]:
    return [
        line
        for n in range(ops // 3)
        for line in (
            load(f"v{n}", source, row * n, column * n),
            compute(f"w{n}", "math.exp", f"v{n}"),
            store(f"w{n}", row * n, column * n),
        )
    ]


KERNELS = {
    "one chain of arithmetic": chain,
    "copies of separate tiles": lambda ops: updates(ops, 16, 0, "in"),
    "in-place updates down a column": lambda ops: updates(ops, 16, 0, "out"),
    "in-place updates along a row": lambda ops: updates(ops, 0, 16, "out"),
    "in-place updates of one tile": lambda ops: updates(ops, 0, 0, "out"),
}


def seconds(lines: list[str], folder: str) -> float:
    """The CPU time of xeprove's own process, from reading to verdict."""
    path = Path(folder, "kernel.mlir")
    path.write_text(HEAD.format(memref="memref<65536x65536xf32>") + "\n".join(lines) + "\ngpu.return } }\n")
    start = process_time()
    (result,) = validate(path, Settings(timeout=600), ["xegpu-wg-to-sg-distribute"]).results
    if result.verdict != "proved":
        sys.exit(f"not proved: {result.message}")
    return process_time() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--ops", type=int, default=60)
    ops = parser.parse_args().ops
    with TemporaryDirectory() as folder:
        seconds(chain(1), folder)
        print(f"CPU time for {ops} and for {10 * ops} ops, the better of two runs")
        for name, kernel in KERNELS.items():
            small, large = (min(seconds(kernel(n), folder) for _ in range(2)) for n in (ops, 10 * ops))
            print(f"{name:32} {small:6.2f} s {large:6.2f} s {large / small:5.1f} times")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main()
