"""Times xeprove, as whole processes, beside islpy and numpy on the same layouts.

Usage: python benchmarks/speed.py [SECTION...]    with sections: peers scaling start prove
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from math import prod
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
XEPROVE = (sys.executable, "-m", "xeprove")


def layouts(count: int, scale: int = 1) -> list[dict]:
    """Distinct workgroup layouts of rank 2 and 3, in any order, with whole rounds."""
    random, found = Random(0), {}
    while len(found) < count:
        rank = random.choice([2, 3])
        grid = [random.choice([1, 2, 3, 4, 6, 8]) for _ in range(rank)]
        tile = [random.choice([1, 2, 4, 6, 8, 16, 32]) for _ in range(rank)]
        shape = [g * t * random.choice([1, 1, 2, 3, 4]) for g, t in zip(grid, tile)]
        layout = {"sg_layout": grid, "sg_data": tile, "order": random.sample(range(rank), rank)}
        if prod(shape) <= 2**22:
            found[repr((shape, layout))] = {"shape": [size * scale for size in shape], "layout": layout}
    return list(found.values())


def spec(folder: Path, checks: list[dict]) -> Path:
    path = folder / "spec.yaml"
    path.write_text(json.dumps({"checks": checks}, indent=0))
    return path


def timed(label: str, *command: object, runs: int = 1) -> float:
    """The least wall time of a command that must succeed."""
    samples = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{label} failed")
        samples.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    seconds, megabytes = min(samples)
    print(f"{label:58}{seconds:7.2f} s{megabytes:6.0f} MB", flush=True)
    return seconds


def ratio(label: str, value: float) -> None:
    print(f"{'  ' + label:58}{value:7.2f}", flush=True)


def peers(folder: Path) -> None:
    path = spec(folder, layouts(400))
    ours = timed("400 layouts: xeprove, nine properties", *XEPROVE, "check", path, runs=3)
    for peer in ("islpy", "numpy"):
        theirs = timed(
            f"400 layouts: {peer}, three properties", sys.executable, HERE / "peers.py", peer, path
        )
        ratio(f"xeprove / {peer}", ours / theirs)
    larger = timed(
        "400 layouts, extents x4096: xeprove", *XEPROVE, "check", spec(folder, layouts(400, 4096)), runs=3
    )
    ratio("x4096 / x1", larger / ours)
    path = spec(folder, layouts(10))
    timed("10 layouts: xeprove", *XEPROVE, "check", path, runs=3)
    for peer in ("islpy", "numpy"):
        timed(f"10 layouts: {peer}", sys.executable, HERE / "peers.py", peer, path, runs=3)


def scaling(folder: Path) -> None:
    few, many = (
        timed(f"{n:,} layouts", *XEPROVE, "check", spec(folder, layouts(n))) for n in (1_000, 10_000)
    )
    ratio("10,000 / 1,000", many / few)


def start(folder: Path) -> None:
    path = spec(folder, [{"shape": [16, 16], "layout": {"sg_layout": [2, 2], "sg_data": [8, 8]}}])
    floor = timed("import z3, rich.console", sys.executable, "-c", "import z3, rich.console", runs=9)
    ratio("check / import", timed("one small check", *XEPROVE, "check", path, runs=9) / floor)


def prove(folder: Path) -> None:
    command = (*XEPROVE, "prove", "reference")
    timed("prove reference, layout group, rank 3", *command, "--only", "layout")
    timed("prove reference, layout group, rank 4", *command, "--only", "layout", "--max-rank", 4)
    timed("prove reference, memory groups", *command, "--only=scatter", "--only=descriptor", "--only=fold")
    one, two = (timed(f"prove reference, --jobs {jobs}", *command, "--jobs", jobs) for jobs in (1, 2))
    ratio("one job / two", one / two)


if __name__ == "__main__":
    compileall.compile_dir(HERE.parent / "xeprove", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for section in (peers, scaling, start, prove):
            if section.__name__ in sys.argv or len(sys.argv) == 1:
                section(Path(scratch))
