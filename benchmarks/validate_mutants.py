"""Plants faults in correct compiler output, and checks `validate` against an independent interpreter.

Usage: python benchmarks/validate_mutants.py [--count N] [--seed N]
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from time import process_time

from xeprove.smt.solver import Prover


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.validation.mutants import mutants

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    outcomes, faults = Counter(), Counter()
    for mutant in mutants(arguments.count, arguments.seed, Prover(timeout=20)):
        verdict = str(mutant.finding.verdict)
        outcomes["differ" if mutant.differs else "agree", verdict] += 1
        faults[mutant.fault] += 1
        if verdict != ("refuted" if mutant.differs else "proved"):
            runs = "differ" if mutant.differs else "agree"
            print(f"{mutant.name}, {mutant.fault}: the runs {runs}; {verdict}: {mutant.finding.message}")
    print("faults:", ", ".join(f"{count} {name}" for name, count in faults.most_common()))
    for (runs, verdict), count in sorted(outcomes.items()):
        print(f"{count:5}  the interpreter's runs {runs}, {verdict}")
    print(f"{outcomes['differ', 'proved']} false proofs, in {process_time():.0f} s of CPU")
    return 1 if outcomes["differ", "proved"] else 0


if __name__ == "__main__":
    sys.exit(main())
