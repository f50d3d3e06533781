"""Plants faults in real compiler output, and checks `validate` against an independent interpreter.

A mutant depends only on the seed, its number and the releases, so any one can be made again alone.
The exit code is 1 if there is a false proof, a false alarm or a crash of the validator.
"""

import resource
import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.validation.mutants.subjects import compile_kernels, installed
from tests.validation.mutants.trials import Judgement, Mutant, judge, plans
from xeprove.smt.solver import Prover

FAILURES = (Judgement.FALSE_PROOF, Judgement.FALSE_ALARM, Judgement.CRASHED)


def parse_arguments():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start", type=int, default=0, help="the number of the first mutant")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--releases", type=int, nargs="+", default=installed(), metavar="MAJOR")
    parser.add_argument("--timeout", type=float, default=20, help="seconds for each call of the solver")
    parser.add_argument("--skip-unmutated", action="store_true", help="do not validate the steps as they are")
    parser.add_argument(
        "--dump", type=Path, metavar="FOLDER", help="save both sides of each mutant that is listed"
    )
    arguments = parser.parse_args()
    if not arguments.releases or set(arguments.releases) - set(installed()):
        parser.error("each release needs its mlir-opt on PATH, under a name such as mlir-opt-23")
    return arguments


class Benchmark:
    def __init__(self, arguments):
        self.arguments, self.prover = arguments, Prover(timeout=arguments.timeout)
        self.pool = compile_kernels(arguments.releases)
        self.plans = list(
            islice(plans(self.pool.subjects, arguments.seed), arguments.start + arguments.count)
        )

    def unmutated(self, position):
        """The trial of a step as it is, and what to print if it is not proved."""
        subject = self.pool.subjects[position]
        each = Mutant(subject, subject.target)
        trial = judge(each, self.prover)
        if trial.verdict == "proved" and trial.judgement is Judgement.AGREED:
            return trial, ""
        name = f"{subject.release.major}-{subject.kernel}-{subject.position}"
        return trial, f"{trial.judgement}: {each}\n    {trial}{self.dumped(each, name)}"

    def mutated(self, number):
        """The rows that a mutant is counted in, its trial, and what to print of it."""
        arguments = self.arguments
        each = self.plans[number].mutant()
        trial, text = judge(each, self.prover), ""
        if trial.judgement is not Judgement.AGREED or arguments.count == 1:
            releases = " ".join(map(str, arguments.releases))
            again = (
                f"--seed {arguments.seed} --start {number} --count 1 --releases {releases} --skip-unmutated"
            )
            files = self.dumped(each, f"{arguments.seed}-{number}")
            text = f"{trial.judgement}: {each}\n    {trial}\n    again: {again}{files}"
        rows = {
            "release": each.subject.release.name,
            "pass": each.subject.pass_name,
            "mutation": each.mutation,
        }
        return rows | {"runs": trial.comparison.runs, "all": "mutants"}, trial, text

    def dumped(self, each, name):
        if not self.arguments.dump:
            return ""
        self.arguments.dump.mkdir(parents=True, exist_ok=True)
        before, after = (self.arguments.dump / f"{name}.{side}.mlir" for side in ("before", "after"))
        for path, text in zip((before, after), each.texts()):
            path.write_text(text)
        subject = each.subject
        return (
            f"\n    xeprove validate {before} --after {after} --mlir-opt mlir-opt-{subject.release.major}"
            f" --subgroups {subject.subgroups}"
            f" --source-level {subject.levels[0]} --target-level {subject.levels[1]}"
        )


def _adopt(work):
    global _work
    _work = work


def _call(number):
    return _work(number)


def in_parallel(work, numbers, jobs):
    """Workers are forked, so that they need not compile the kernels again."""
    if jobs == 1:
        yield from map(work, numbers)
        return
    with get_context("fork").Pool(jobs, _adopt, (work,)) as workers:
        yield from workers.imap(_call, numbers, chunksize=10)
        workers.close()
        workers.join()


def print_table(title, rows):
    print(f"\n{title:32}" + "".join(f"{judgement:>13}" for judgement in Judgement))
    for name, counts in sorted(rows.items()):
        print(f"{name:32}" + "".join(f"{counts[judgement]:13}" for judgement in Judgement))


def main():
    arguments = parse_arguments()
    benchmark = Benchmark(arguments)
    for refusal in benchmark.pool.refusals:
        print(f"the compiler refused {refusal}")
    tables, listed, validating = defaultdict(lambda: defaultdict(Counter)), 0, 0
    steps = range(0 if arguments.skip_unmutated else len(benchmark.pool.subjects))
    for trial, text in in_parallel(benchmark.unmutated, steps, arguments.jobs):
        tables["unmutated"]["steps"][trial.judgement] += 1
        if text:
            listed += 1
            print(text, flush=True)
    numbers = range(arguments.start, len(benchmark.plans))
    for rows, trial, text in in_parallel(benchmark.mutated, numbers, arguments.jobs):
        validating += trial.seconds
        for title, row in rows.items():
            tables[title][row][trial.judgement] += 1
        if text:
            print(text, flush=True)
    for title, rows in tables.items():
        print_table(title, rows)
    if steps:
        print(f"\n{listed} of {len(steps)} unmutated steps are not proved, or are proved falsely.")
    seconds = sum(
        sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    print(
        f"This took {seconds:.0f} s of CPU, of which the validator spent {validating:.0f} s on the mutants."
    )
    return any(counts[each] for rows in tables.values() for counts in rows.values() for each in FAILURES)


if __name__ == "__main__":
    sys.exit(main())
