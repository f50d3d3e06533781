"""Feeds damaged input to every reader, and counts the tracebacks and hangs.

Usage: python benchmarks/fuzz.py [COUNT] [--seed N] [--only READER...]
"""

import sys
import time
import traceback
from argparse import ArgumentParser
from math import ceil
from pathlib import Path

BATCH = 250


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.damaged_inputs.inputs import READERS, survive

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=[reader.__name__ for reader in READERS])
    arguments = parser.parse_args()
    readers = [reader for reader in READERS if not arguments.only or reader.__name__ in arguments.only]

    failures = 0
    for reader in readers:
        batches, slowest = ceil(arguments.count / len(readers) / BATCH), 0.0
        for batch in range(batches):
            start = time.process_time()
            try:
                survive(reader, BATCH, f"{arguments.seed}.{batch}")
            except Exception:
                failures += 1
                traceback.print_exc(limit=-2)
            slowest = max(slowest, time.process_time() - start)
        print(
            f"{reader.__name__}: {batches * BATCH:,} inputs; the slowest {BATCH} took {slowest:.1f} s",
            flush=True,
        )
    print(f"{failures} tracebacks or hangs")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
