"""Changes rule files in one place each, and compares `prove` with brute force.

python benchmarks/rule_mutants.py [COUNT] [--seed N] [--max-rank N]
"""

import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from difflib import unified_diff
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.properties.layout.agreement import disagreements
    from tests.properties.layout.variants import shuffled_mutants

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-rank", type=int, default=2)
    arguments = parser.parse_args()

    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for original, text in shuffled_mutants(arguments.seed):
            if tally["compared"] == arguments.count:
                break
            start = time.process_time()
            found = disagreements(Path(folder) / "rules.py", text, arguments.max_rank, timeout=4)
            if found and any(each.startswith("missed") for each in found[0]):
                # The short timeout keeps the run quick, and must not count against the prover.
                found = disagreements(Path(folder) / "rules.py", text, arguments.max_rank, timeout=60)
            if found is None:
                tally["left out, since CPython raises on them"] += 1
                continue
            wrong, verdicts = found
            worst = next(
                v
                for v in ("refuted", "unknown", "vacuous", "proved", "none")
                if v in {*verdicts.values(), "none"}
            )
            tally.update(["compared", worst, *(each.partition(":")[0] for each in wrong)])
            if wrong or worst == "unknown" or time.process_time() - start > 8:
                lines = unified_diff(original.splitlines(), text.splitlines(), n=0)
                changed = [line.strip() for line in lines if line.startswith("+ ")]
                open_ = [name for name, verdict in verdicts.items() if verdict == "unknown"]
                print(
                    tally["compared"],
                    f"{time.process_time() - start:.0f} s",
                    wrong,
                    open_,
                    changed,
                    flush=True,
                )
    print(
        *(f"{count:5} {name}" for name, count in tally.items()),
        f"{time.process_time():5.0f} s of CPU",
        sep="\n",
    )
    return int(any(tally[name] for name in ("FALSE PROOF", "FALSE ALARM", "missed")))


if __name__ == "__main__":
    sys.exit(main())
