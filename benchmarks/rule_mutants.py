"""Changes rule files in one place each, and compares `prove` with brute force.

python benchmarks/rule_mutants.py [COUNT] [--only GROUP]... [--seed N] [--skip N] [--timeout SECONDS]
"""

import gc
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from itertools import chain, islice, zip_longest
from pathlib import Path

from xeprove.smt.solver import Prover

SEVERITY = ("refuted", "unknown", "unsupported", "proved", "vacuous")


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.properties.mutants.trials import GROUPS, compare, mutants

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=2000)
    parser.add_argument("--only", action="append", choices=GROUPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--skip", type=int, default=0, help="start after so many mutants of each group")
    parser.add_argument("--timeout", type=float, default=10)
    arguments = parser.parse_args()

    gc.set_threshold(100_000)
    groups = arguments.only or list(GROUPS)
    streams = [
        [(x, *each) for each in islice(mutants(x, arguments.seed), arguments.skip, None)] for x in groups
    ]
    tallies: dict[str, Counter[str]] = {group: Counter() for group in groups}
    # One prover serves all, as in a run of the gate, so what it remembers is tested too.
    prover, compared = Prover(arguments.timeout), 0
    with tempfile.TemporaryDirectory() as folder:
        for group, name, text in filter(None, chain.from_iterable(zip_longest(*streams))):
            start, tally = time.process_time(), tallies[group]
            found = compare(group, name, text, Path(folder) / "rules.py", prover)
            tally["CPU seconds"] += time.process_time() - start
            if found is None:
                tally["left out"] += 1
                continue
            verdicts, wrong = found
            worst = next(each for each in SEVERITY if each in verdicts.values())
            tally.update(["compared", worst, *{each.partition(":")[0] for each in wrong}])
            if any(not each.startswith("too large") for each in wrong):
                print(*wrong, text, sep="\n", flush=True)
            compared += 1
            if compared % 50 == 0:
                show(tallies)
            if compared == arguments.count:
                break
    show(tallies)
    return int(any(tally["FALSE PROOF"] or tally["FALSE ALARM"] for tally in tallies.values()))


def show(tallies: dict[str, Counter[str]]) -> None:
    for group, tally in tallies.items():
        print(f"{group}:", ", ".join(f"{count:.0f} {name}" for name, count in tally.items()), flush=True)


if __name__ == "__main__":
    sys.exit(main())
