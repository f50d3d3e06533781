"""Times xeprove as whole processes, beside an earlier commit and beside islpy and numpy.

Usage: python benchmarks/speed.py [SECTION...]    with sections: peers scaling start mappings prove rank4 edit
"""

import compileall
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from math import prod
from pathlib import Path
from random import Random
from statistics import median

import xeprove

EARLIER = "9dac655"
HERE = Path(__file__).absolute().parent
XEPROVE = (sys.executable, "-m", "xeprove")
# The command line, without the theorems about several levels, which the earlier commit did not have.
ONE_LEVEL = """
import runpy
from xeprove.properties.relations import theorems as group
every = group.theorems
group.theorems = lambda rank: [each for each in every(rank) if not each.several_levels]
runpy.run_module("xeprove", run_name="__main__")
"""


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


def run(command: tuple, tree: Path) -> resource.struct_rusage:
    """`python -m xeprove` takes the package from the folder in which it runs."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=tree)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage


def earlier_tree(folder: Path) -> Path:
    tree = folder / EARLIER
    if not tree.exists():
        tree.mkdir()
        archive = subprocess.check_output(["git", "archive", EARLIER, "xeprove"], cwd=HERE.parent)
        subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
        compileall.compile_dir(tree, quiet=1)
    return tree


def compared(title: str, path: Path, others: dict[str, tuple], runs: int) -> float:
    """The median CPU time of checking a spec, beside other commands. They take turns, to share any load."""
    check = (*XEPROVE, "check", path)
    commands = {"xeprove": (check, HERE.parent), f"xeprove at {EARLIER}": (check, earlier_tree(path.parent))}
    commands |= {name: (command, HERE.parent) for name, command in others.items()}
    rounds = [[run(*each) for each in commands.values()] for _ in range(runs)]
    seconds = [median(usage.ru_utime + usage.ru_stime for usage in samples) for samples in zip(*rounds)]
    for name, own, usage in zip(commands, seconds, rounds[0]):
        figures = (
            f"{own:7.2f} s{usage.ru_maxrss / 1024:6.0f} MB; xeprove takes {seconds[0] / own:.2f} of that"
        )
        print(f"{f'{title}: {name}':58}{figures}", flush=True)
    return seconds[0]


def ratio(label: str, value: float) -> None:
    print(f"{'  ' + label:58}{value:7.2f}", flush=True)


def peers(folder: Path) -> None:
    for count in (10, 400):
        path = spec(folder, layouts(count))
        others = {peer: (sys.executable, HERE / "peers.py", peer, path) for peer in ("numpy", "islpy")}
        compared(f"{count} layouts", path, others, runs=5)
    compared("400 layouts, extents x4096", spec(folder, layouts(400, 4096)), {}, runs=3)


def scaling(folder: Path) -> None:
    few, many = (compared(f"{n:,} layouts", spec(folder, layouts(n)), {}, runs=1) for n in (1_000, 10_000))
    ratio("10,000 / 1,000", many / few)


def start(folder: Path) -> None:
    path = spec(folder, [{"shape": [16, 16], "layout": {"sg_layout": [2, 2], "sg_data": [8, 8]}}])
    floor = {"import z3, rich.console": (sys.executable, "-c", "import z3, rich.console")}
    compared("one small check", path, floor, runs=15)


def mappings(folder: Path) -> None:
    """As an autotuner asks: in one process, with new layouts each time."""
    everything, seconds = layouts(6_000), []
    for first in range(0, len(everything), 1_000):
        before = time.process_time()
        report = xeprove.check({"checks": everything[first : first + 1_000]})
        seconds.append(time.process_time() - before)
        if report.exit_code:
            sys.exit("a sound layout was not proved")
    print(f"{'1,000 layouts from mappings: the first call':58}{seconds[0]:7.2f} s")
    print(f"{'1,000 layouts from mappings: later calls':58}{median(seconds[1:]):7.2f} s")


def processor_time(*command: object, tree: Path = HERE.parent) -> float:
    usage = run(command, tree)
    return usage.ru_utime + usage.ru_stime


def beside_earlier(title: str, folder: Path, *arguments: object, program: tuple = XEPROVE) -> None:
    """The two run at the same time, to share any load."""
    arguments = (*arguments, "--timeout", 3600)
    with ThreadPoolExecutor() as threads:
        before = threads.submit(processor_time, *XEPROVE, *arguments, tree=earlier_tree(folder))
        now = processor_time(*program, *arguments)
    print(f"{title:58}{now:7.2f} s; {before.result():.2f} s at {EARLIER}", flush=True)
    ratio("now / then", now / before.result())


def prove(folder: Path) -> None:
    program = (sys.executable, "-c", ONE_LEVEL)
    beside_earlier("prove reference, relations of one level", folder, "prove", "reference", program=program)


def rank4(folder: Path) -> None:
    beside_earlier(
        "the layout group through rank 4", folder, "prove", "reference", "--only=layout", "--max-rank=4"
    )


def edit(folder: Path) -> None:
    rules = folder / "rules.py"
    command = (*XEPROVE, "prove", rules, "--cache", folder / "cache", "--timeout", 3600)
    for title, mask in (
        ("prove, every theorem", "own"),
        ("the same after editing a scatter hook", "own + 0"),
    ):
        rules.write_text(f"def lane_mask(op, lane, slot, own):\n    return {mask}\n")
        print(f"{title:58}{processor_time(*command):7.2f} s", flush=True)


if __name__ == "__main__":
    compileall.compile_dir(HERE.parent / "xeprove", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for section in (peers, scaling, start, mappings, prove, rank4, edit):
            if section.__name__ in sys.argv or len(sys.argv) == 1:
                section(Path(scratch))
