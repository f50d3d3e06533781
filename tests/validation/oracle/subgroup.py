"""One subgroup, whose lanes run in step, and structured control flow."""

import numpy as np

from tests.validation.oracle import dialects  # noqa: F401  (fills the table)
from tests.validation.oracle.lanes import warp_places
from tests.validation.oracle.memory import Cells
from tests.validation.oracle.table import MEANINGS
from tests.validation.oracle.values import (
    POISON,
    U64,
    Array,
    UndefinedBehaviourError,
    UnmodelledError,
    chosen,
    joined,
    padded,
    poison,
    signed,
    width_of,
    wrapped,
)
from xeprove.ir.core import DYNAMIC

MAX_STEPS = 60_000


class Subgroup:
    def __init__(self, workgroup, number):
        self.workgroup, self.number, self.lanes = workgroup, number, workgroup.launch.lanes
        self.active = np.ones(self.lanes, bool)
        self.values, self.lives = {}, {}
        self.steps = self.stores = 0

    def run(self, block, arguments=()):
        """A generator that returns what the block yields. It pauses at each barrier and after each store."""
        values = self.values
        values.update(zip(block.arguments, arguments))
        self.steps += len(block.ops)
        if self.steps > MAX_STEPS:
            raise UnmodelledError(f"a run of more than {MAX_STEPS} ops")
        for op in block.ops:
            operands = [values[value] for value in op.operands]
            if op.name.endswith((".yield", ".return", "scf.condition")):
                return operands
            if op.name in _CONTROL:
                results = yield from _CONTROL[op.name](self, op, *operands)
            elif op.name in MEANINGS:
                stores = self.stores
                results = MEANINGS[op.name](self, op, *operands)
                if self.stores != stores:
                    yield op
            else:
                raise UnmodelledError(op.name)
            if op.results:
                values.update(zip(op.results, [results] if type(results) is Array else results))
        return []

    def spread(self, numbers):
        """The same integers in every lane."""
        return Array(np.asarray(numbers).astype(U64)[None].repeat(self.lanes, 0))

    def mixed(self, static, dynamic):
        """A row of integers: the static ones, with the next operand wherever one is marked as dynamic."""
        if not dynamic:
            return self.spread(static)
        rest = iter(dynamic)
        return joined([next(rest)[:, None] if n == DYNAMIC else self.spread([n]) for n in static])

    def shape(self, value):
        return (self.lanes, *value.type.shape)

    def forbid(self, broken, what):
        """Undefined behaviour if an element of an active lane is set."""
        if broken.any() and (broken.astype(bool) & padded(self.active, broken.ndim)).any():
            raise UndefinedBehaviourError(what)

    def assume_not(self, broken, what):
        """As `forbid`, but only in the source. The target is judged by the cells that it then touches."""
        if self.workgroup.is_source:
            self.forbid(broken, what)

    def known(self, value, what):
        """The signed elements of a value that must not be poison."""
        self.forbid(value.flags & POISON, f"{what} is poison")
        return value.signed()

    def together(self, op, *uniform):
        """Every lane must execute the op, with the same value for each of the given operands."""
        if not self.active.all():
            raise UndefinedBehaviourError(f"only some lanes execute {op.name}")
        for value in uniform:
            self.forbid(value.bits != value.bits[0], f"the lanes disagree on an operand of {op.name}")

    def cells(self, space, base, index, width, active=True):
        active = padded(self.active, index.ndim) & active
        return Cells(space, padded(base, index.ndim), index, width, active, self.number)

    def load(self, cells):
        return self.workgroup.memory.load(cells, self.lives)

    def store(self, cells, value):
        self.stores += 1
        self.workgroup.memory.store(cells, value, self.lives)

    def masked(self, active, block, arguments=()):
        outer, self.active = self.active, active
        results = yield from self.run(block, arguments)
        self.active = outer
        return results


def _barrier(subgroup, op):
    subgroup.together(op)
    yield op


def _if(subgroup, op, condition):
    taken = subgroup.known(condition, "a branch condition") != 0
    if "sg_id_range" in op.attributes and subgroup.workgroup.launch.subgroups == 1:
        # One copy stands for the whole workgroup, and so for the subgroups of the range too.
        taken = taken | (subgroup.workgroup.width.subgroups > op.attributes["sg_id_range"][0])
    arms = []
    for region, active in zip(op.regions, (subgroup.active & taken, subgroup.active & ~taken)):
        if region and active.any():
            arms.append((yield from subgroup.masked(active, region[0])))
    return [chosen(taken, *pair) for pair in zip(*arms)] if len(arms) == 2 else next(iter(arms), [])


def _for(subgroup, op, *operands):
    width, carried = width_of(op.operands[0].type), operands[3:]
    for bound in operands[:3]:
        subgroup.known(bound, "a loop bound")
    is_unsigned = "unsignedCmp" in op.attributes
    count, end, step = (
        (b.bits if is_unsigned else signed(b.bits, width)).astype(object) for b in operands[:3]
    )
    subgroup.forbid(step <= 0, "a loop's step is not positive")
    while (active := subgroup.active & (count < end)).any():
        index = Array(wrapped(count % (1 << 64), width))
        results = yield from subgroup.masked(active, op.body, [index, *carried])
        carried = results if active.all() else [chosen(active, *pair) for pair in zip(results, carried)]
        count = count + step
    return carried


def _while(subgroup, op, *carried):
    (before,), (after,) = op.regions
    while True:
        condition, *passed = yield from subgroup.run(before, carried)
        goes_on = (subgroup.known(condition, "a loop condition") != 0)[subgroup.active]
        if not goes_on.any():
            return passed
        if not goes_on.all():
            raise UnmodelledError("an scf.while that lanes leave at different times")
        carried = yield from subgroup.run(after, passed)


def _warp_region(subgroup, op, _lane, *operands):
    """Lane 0 runs the region on whole vectors, which are collected from the lanes and dealt out again."""
    subgroup.together(op)
    arguments = []
    for outer, inner, value in zip(op.operands[1:], op.body.arguments, operands):
        if outer.type.shape != inner.type.shape:
            whole = poison(inner.type.count)
            places = warp_places(inner, outer.type.shape, subgroup.lanes)
            whole.bits[places], whole.flags[places] = value.bits, value.flags
            value = whole.reshape(1, *inner.type.shape)
        arguments.append(value[np.zeros(subgroup.lanes, int)])
    results = yield from subgroup.masked(np.arange(subgroup.lanes) == 0, op.body, arguments)
    return [
        value[0].reshape(-1)[warp_places(inner, outer.type.shape, subgroup.lanes)]
        if outer.type.shape != inner.type.shape
        else value[np.zeros(subgroup.lanes, int)]
        for outer, inner, value in zip(op.results, op.body.ops[-1].operands, results)
    ]


def _call(subgroup, op, *operands):
    callee = subgroup.workgroup.callees.get(op.attributes["callee"].lstrip("@"))
    if callee is None:
        return MEANINGS["library call"](subgroup, op, *operands)
    return (yield from subgroup.run(callee.body, operands))


_CONTROL = {
    "gpu.barrier": _barrier,
    "scf.if": _if,
    "scf.for": _for,
    "scf.while": _while,
    "gpu.warp_execute_on_lane_0": _warp_region,
    "func.call": _call,
    "llvm.call": _call,
}
