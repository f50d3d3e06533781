"""Plants one fault in correct compiler output, and sets the verdict beside the oracle's."""

import copy
import random
from dataclasses import dataclass

from tests.validation import oracle
from tests.validation.recording import DATA, TOOL
from xeprove.ir.core import DYNAMIC, Dense, functions
from xeprove.ir.source import Chunk
from xeprove.results.verdict import Finding
from xeprove.toolchain.run_line import read_header
from xeprove.validation.driver import validate_function
from xeprove.validation.pair import Options, count_ids
from xeprove.validation.pipeline import WORKGROUP_PASS, compile_chunks
from xeprove.xegpu.level import Level

RENAMED = {
    "arith.addi": "arith.subi",
    "arith.muli": "arith.addi",
    "arith.remui": "arith.divui",
    "arith.divui": "arith.remui",
    "arith.addf": "arith.mulf",
    "arith.subf": "arith.addf",
    "arith.maximumf": "arith.minimumf",
    "math.exp": "math.absf",
}


@dataclass
class Subject:
    name: str
    before: object
    after: object
    options: Options


@dataclass
class Mutant:
    name: str
    fault: str
    finding: Finding
    # Whether the oracle's runs differ.
    differs: bool


def subjects():
    """Each step of each correct kernel that the oracle can run."""
    for path in sorted((DATA / "correct").glob("*.mlir")):
        text = path.read_text()
        header = read_header(text, path.name)
        (compilation,) = compile_chunks([Chunk(path.name, 1, text)], TOOL, header.passes)
        stages = [functions(each.module) for each in (compilation.input, *compilation.stages)]
        for name, original in stages[0].items():
            subgroups = header.subgroups or count_ids(original)[0] or 1
            for step, before, after in zip(header.passes, stages, stages[1:]):
                levels = {"source_level": Level.WORKGROUP, "target_level": Level.SUBGROUP}
                options = Options(
                    subgroups=subgroups, **(levels if step == WORKGROUP_PASS else {"keeps_level": True})
                )
                subject = Subject(f"{path.stem} @{name} {step}", before[name], after[name], options)
                if step.endswith(("distribute", "blocking")) and _can_run(subject):
                    yield subject


def _can_run(subject):
    if not any("store" in op.name for op in subject.before.walk()):
        return False
    try:
        return not _differs(subject, subject.after)
    except (NotImplementedError, ValueError, TypeError, IndexError):
        return False


def _differs(subject, after):
    return oracle.differs(
        subject.before, after, subject.options.subgroups, 16, not subject.options.keeps_level
    )


def _live(function):
    """The ops on which some effect depends, each with its block."""
    blocks = [block for op in function.walk() for region in op.regions for block in region]
    needed, ops = set(), list(function.walk())
    for op in reversed(ops):
        if not op.results or op.regions or op in needed:
            needed |= {op} | {value.op for value in op.operands}
    return [(block, op) for block in blocks for op in block.ops if op in needed]


def _faults(block, op, chance):
    """Each fault that suits the op, as a name and a function that plants it."""
    given, operands = op.attributes, list(op.operands)

    def set_operand(position, value):
        op.operands = (*operands[:position], value, *operands[position + 1 :])

    def nudged(values):
        position = chance.randrange(len(values))
        return (*values[:position], values[position] + chance.choice([1, 1, 2, -1]), *values[position + 1 :])

    value = given.get("value")
    if type(value) is int:
        yield "constant", lambda: given.update(value=max(1, chance.choice([value + 1, value - 1, 2 * value])))
    if isinstance(value, Dense) and value.type.scalar.bits > 1:
        yield "constant", lambda: given.update(value=Dense(value.type, nudged(value.values)))
    if given.get("const_offsets") and DYNAMIC not in given["const_offsets"]:
        yield "offset", lambda: given.update(const_offsets=nudged(given["const_offsets"]))
    if any(given.get("offsets", ())):
        yield "offset", lambda: given.update(offsets=(0,) * len(given["offsets"]))
    if op.name in RENAMED:
        yield "other op", lambda: setattr(op, "name", RENAMED[op.name])
    if "store" in op.name or op.name == "gpu.barrier":
        yield f"dropped {'store' if operands else 'barrier'}", lambda: block.ops.remove(op)
    if op.name == "scf.for":
        yield (
            "loop bound",
            lambda: set_operand(*chance.choice([(0, operands[2]), (1, operands[2]), (1, operands[0])])),
        )
    if len(operands) > 1 and operands[-1].type == operands[-2].type and operands[-1] is not operands[-2]:
        yield (
            "swapped operands",
            lambda: setattr(op, "operands", (*operands[:-2], operands[-1], operands[-2])),
        )
    position = block.ops.index(op)
    earlier = [*block.arguments, *(result for other in block.ops[:position] for result in other.results)]
    others = [
        (n, v) for n, old in enumerate(operands) for v in earlier if v.type == old.type and v is not old
    ]
    if others:
        yield "other operand", lambda: set_operand(*chance.choice(others))
    if "load" in op.name or op.name == "gpu.barrier":
        users = [
            n
            for n, other in enumerate(block.ops)
            if {v for o in other.walk() for v in o.operands} & set(op.results)
        ]
        if (last := min(users, default=len(block.ops) - 1) - 1) > position:
            yield "moved op", lambda: block.ops.insert(last, block.ops.pop(position))


def mutants(count, seed, prover):
    chance, pool = random.Random(seed), list(subjects())
    while count:
        subject = chance.choice(pool)
        after = copy.deepcopy(subject.after)
        faults = {}
        for block, op in _live(after):
            for name, plant in _faults(block, op, chance):
                faults.setdefault(name, []).append((op, plant))
        fault = chance.choice(sorted(faults))
        op, plant = chance.choice(faults[fault])
        plant()
        finding = validate_function(subject.before, after, prover, subject.options)
        yield Mutant(f"{subject.name}: {op.name}", fault, finding, _differs(subject, after))
        count -= 1
