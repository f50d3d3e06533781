"""Changes the rules of a release in one place each, and counts the changes that `conform --native` catches.

python benchmarks/native_mutants.py [COUNT] [--seed N] [--mlir-opt PATH]

A mutant counts if CPython finds, on inputs of another seed, that it changes an answer and raises no error
first. It gets the inputs of `--sweep 20000` for the hooks that it touches, up to the first difference.
"""

import ast
import copy
import gc
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.conformance.native import oracle
from tests.properties.mutants.trials import mutations_of
from xeprove.commands.native import open_libraries
from xeprove.conformance.native import sweep
from xeprove.conformance.native.forms import LAYOUT, RELATIONS
from xeprove.conformance.native.harness import Harness
from xeprove.conformance.native.library import Libraries, Library
from xeprove.conformance.native.predictions import hooks_behind
from xeprove.conformance.native.tally import MATCHES
from xeprove.results.errors import InputError
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt

SUBJECTS = (LAYOUT, *RELATIONS)
SWEEP, ORACLE_INPUTS, STEP = 20_000, 40_000, 150
HEAD = "from xeprove.lang import prod, replace, tile_offsets\n"


@dataclass(frozen=True)
class Remembered(Library):
    """The library's answers do not depend on the mutant."""

    known: dict = field(default_factory=dict)

    def answers(self, calls):
        new = [call for call in calls if call not in self.known]
        self.known.update(zip(new, super().answers(new)))
        return [self.known[call] for call in calls]


def omissions(text):
    """Changes that leave something out: a `not`, a `reversed` or `sorted`, a test or an assertion."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.UnaryOp):
            yield tree, node, node.operand
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("reversed", "sorted"):
            yield tree, node, node.args[0]
        elif isinstance(node, ast.IfExp):
            yield from ((tree, node, each) for each in (node.body, node.orelse))
        elif isinstance(node, ast.If | ast.Assert):
            yield tree, node, ast.Pass()


def mutants(rules, seed):
    reached = rules.reachable(*chain.from_iterable(map(hooks_behind, SUBJECTS)))
    texts = [ast.unparse(each.node) for each in reached if isinstance(each.node, ast.FunctionDef)]
    changes = [each for text in texts for each in (*mutations_of(text), *omissions(text))]
    Random(seed).shuffle(changes)
    made = (ast.unparse(copy.deepcopy(tree, {id(old): new})) for tree, old, new in changes)
    return [text for text in dict.fromkeys(made) if text not in texts]


def by_subject(inputs):
    return {subject: [each for each in inputs if each.form.hook == subject] for subject in SUBJECTS}


def changes_an_answer(mutant, known):
    try:
        return any(list(oracle.answers(mutant, question, taken)) != old for question, taken, old in known)
    except Exception:
        return None


def is_caught(harness, shipped, subjects, inputs):
    steps = (inputs[each][n : n + STEP] for n in range(0, SWEEP, STEP) for each in subjects)
    solved = (sweep.solved_inputs(Prover(), harness.rules, shipped, each) for each in subjects)
    tallies = (harness.tally(each, only=MATCHES) for each in chain(steps, solved))
    failures = (count.smallest for each in tallies for count in each.counts.values() if count.smallest)
    return any(harness.replays(given.question, failure) for given, failure in failures)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mlir-opt")
    arguments = parser.parse_args()

    gc.set_threshold(100_000)
    tool = opt.require(arguments.mlir_opt)
    libraries = Libraries(Remembered(tool, open_libraries(tool, None, (), Settings()).new.plugin))
    shipped = load_rules(tool.release.rules)
    texts = [part.text for layer in shipped.layers for part in layer]
    batches = (sweep.random_inputs(*each) for each in sweep.random_batches(SWEEP, 0))
    inputs = by_subject([*chain.from_iterable(batches), *sweep.small_inputs(SUBJECTS)])
    original, known = oracle.run_rules(texts), {subject: [] for subject in SUBJECTS}
    for question in (each.question for each in sweep.random_inputs("oracle", ORACLE_INPUTS)):
        taken = oracle.is_accepted(original, question)
        try:
            known[question.hook].append((question, taken, list(oracle.answers(original, question, taken))))
        except IndexError:
            continue

    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.py")
        for text in mutants(shipped, arguments.seed):
            if tally["caught"] + tally["MISSED"] == arguments.count:
                break
            path.write_text(f'{HEAD}\nextends = "{shipped.name}"\n\n\n{text}\n')
            try:
                rules = load_rules(path)
            except InputError:
                tally["left out, since they are refused as rule files"] += 1
                continue
            used = {each: hooks_behind(each) for each in SUBJECTS}
            touched = [s for s in SUBJECTS if rules.fingerprint(*used[s]) != shipped.fingerprint(*used[s])]
            cases = chain.from_iterable(known[each] for each in touched)
            match changes_an_answer(oracle.run_rules([*texts, text]), cases):
                case None:
                    tally["left out, since CPython raises on them"] += 1
                case False:
                    tally["left out, since they change no answer"] += 1
                case _ if is_caught(Harness(libraries, rules), shipped, touched, inputs):
                    tally["caught"] += 1
                case _:
                    tally["MISSED"] += 1
                    print(text, end="\n\n", flush=True)
            print(dict(tally), end="\r", file=sys.stderr)
    print(*(f"{count:5} {name}" for name, count in tally.items()), sep="\n")
    return int(tally["MISSED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
