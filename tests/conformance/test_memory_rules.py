"""The memory rules of LLVM 23 and main, against the passes that they model, on random inputs."""

from dataclasses import replace
from itertools import zip_longest
from random import Random

import pytest

from xeprove.conformance.confirm import memory
from xeprove.conformance.confirm.attempt import ConfirmationAttempt, EndedError
from xeprove.conformance.probes import probe_text
from xeprove.ir.builder import IRBuilder
from xeprove.properties.fold import families
from xeprove.properties.fold.case import FoldCase
from xeprove.rules.loader import load_rules
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.release import Role
from xeprove.xegpu.access import BROADCAST
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.views import Subview

_WITHOUT_PROBE = ("vector.expandload", "vector.compressstore", "vector.gather", "vector.scatter")


def random_fold(random, rules):
    source, view = random.choice(list(families.views(random.choice(families.VIEWS), 3)))
    family = random.choice(list(families.ACCESSES))
    accesses = [
        each for each in families.accesses(family, view.of(source).rank, 2) if each.op not in _WITHOUT_PROBE
    ]
    # A reshape that changes nothing is removed before any guard is asked.
    if not accesses or (not isinstance(view, Subview) and view.of(source).rank == source.rank):
        return None
    access = random.choice(accesses)
    names = (
        ("offsets", "sizes", "steps") if isinstance(view, Subview) else ("sizes",) * hasattr(view, "sizes")
    )
    sizes = [
        *source.sizes,
        *source.strides,
        *access.shape,
        *(x for name in names for x in getattr(view, name)),
    ]
    choices = {"n": (6, 8), "s": (1, 1, 1, 8, 64), "q": (0, 1), "u": (1, 1, 2), "m": (2, 3), "a": (1, 2)}
    model = Model({each: random.choice(choices[str(each)[0]]) for each in variables(*sizes)})

    def numbers(sizes):
        return tuple(model[each] for each in sizes)

    source = Memory(numbers(source.sizes), numbers(source.strides))
    view = replace(view, **{name: numbers(getattr(view, name)) for name in names})
    # The pass marks a dimension as in bounds if it can see that, so the others are made far too long.
    in_bounds = tuple(dim == BROADCAST or random.random() < 0.8 for dim in access.dims or ())
    shape = [
        size if fits else 1000 for size, fits in zip_longest(numbers(access.shape), in_bounds, fillvalue=True)
    ]
    access = replace(
        access, shape=tuple(shape), in_bounds=in_bounds or None, indices=(0,) * view.of(source).rank
    )
    case = replace(FoldCase.of(rules, source, view, access), verified=True)
    # So is the permutation map of a transfer of one element.
    is_simplified = set(shape) == {1} and case.access.dims is not None
    return None if case.possible is False or is_simplified else case


def fold_differences(tool, count):
    """The accesses that the pass folds and the rule does not, or the other way round."""
    random, rules, name = Random(0), load_rules(tool.release.rules), tool.release.passes[Role.VIEW_FOLD]
    cases, texts = [case for _ in range(count) if (case := random_fold(random, rules))], []
    for case in cases:
        ir, spec = IRBuilder(tool.release.forms), case.spec()
        memory.access_of(ir, spec["access"], memory.view_of(ir, spec["view"], case.source))
        texts.append(probe_text(ir, name))
    outcomes = zip(cases, tool.run_many(texts), tool.run_many(texts, [name]))
    # An output that fails the verifier has been folded.
    folded = {
        case: not after.ok or f"memref.{case.view.kind}" not in after.output
        for case, before, after in outcomes
        if before.ok
    }
    assert set(folded.values()) == {False, True}
    return [(str(case), is_folded) for case, is_folded in folded.items() if is_folded != case.folds]


def surface_differences(tool, count):
    random, rules, found = Random(0), load_rules(tool.release.rules), []
    for _ in range(count):
        sizes = [
            *random.choices((1, 2, 3), k=random.randrange(3)),
            random.choice((8, 24)),
            random.choice((32, 64)),
        ]
        strides = [sizes[-1] + random.choice((0, 16)), 1]
        for size in reversed(sizes[1:-1]):
            strides.insert(0, strides[0] * (size + random.randrange(2)))
        values = {"element": random.choice(("f32", "f16", "i8")), "sizes": sizes, "strides": strides}
        values |= {"tile": [1, 1], "offsets": [random.randrange(size) for size in sizes]}
        try:
            memory.descriptor(ConfirmationAttempt("address", values, rules, tool, Prover()))
        except EndedError as error:
            found.append((values, str(error)))
    return found


@pytest.mark.parametrize("major", [23, 24])
def test_the_pass_folds_what_the_rule_does(compiler, major):
    assert fold_differences(MlirOpt(compiler(major)), 150) == []


@pytest.mark.parametrize("major", [23, 24])
def test_the_pass_emits_the_surface_of_the_rule(compiler, major):
    assert surface_differences(MlirOpt(compiler(major)), 8) == []
