"""A place in a copy of a function, and the edits that mutations are made of."""

from copy import copy
from dataclasses import dataclass
from functools import cache

from xeprove.ir.core import Block, Op, Value
from xeprove.toolchain.reader import read_text
from xeprove.toolchain.release import Release
from xeprove.xegpu.level import Level


@cache
def attribute(text):
    """An attribute or a type, just as the reader gives it."""
    (reading,) = read_text(f'"builtin.module"() ({{\n^bb0:\n}}) {{it = {text}}} : () -> ()', "mutation", None)
    return reading.module.attributes["it"]


def number(value, kind):
    """A number as the reader gives it in an attribute of the type. An integer is wrapped to fit."""
    scalar = kind.scalar
    if scalar.kind == "float":
        return attribute(f"{value:.17e} : {scalar}")
    half = 1 << scalar.bits - 1
    return bool(value % 2) if scalar.bits == 1 else (value + half) % (2 * half) - half


def with_element(kind, element):
    """The scalar or vector type of the same shape."""
    return attribute(f"vector<{'x'.join(map(str, kind.shape))}x{element}>" if kind.shape else element)


def cloned(op, values=None):
    """A copy that defines values of its own, and shares those from outside."""
    values = {} if values is None else values

    def fresh(old, owner):
        values[old] = copy(old)
        values[old].op = owner
        return values[old]

    def block(old):
        arguments = tuple(fresh(each, None) for each in old.arguments)
        return Block(arguments, [cloned(each, values) for each in old.ops])

    new = copy(op)
    new.attributes = dict(op.attributes)
    new.operands = tuple(values.get(each, each) for each in op.operands)
    new.regions = tuple(tuple(map(block, region)) for region in op.regions)
    new.results = tuple(fresh(each, new) for each in op.results)
    return new


@dataclass
class Site:
    function: Op
    level: Level
    release: Release
    block: Block
    op: Op
    # The values that the op may use.
    visible: tuple[Value, ...]

    @property
    def position(self):
        return self.block.ops.index(self.op)

    def made(self, name, operands=(), kind=None, **attributes):
        op = Op(name, tuple(operands), (), attributes, (), self.op.file, self.op.line, self.op.column)
        op.results = (Value(kind, op),) if kind else ()
        return op

    def emit(self, name, operands, kind, **attributes):
        """The result of a new op before this one."""
        op = self.made(name, operands, kind, **attributes)
        self.block.ops.insert(self.position, op)
        return op.results[0]

    def constant(self, value, kind):
        wrapped = number(value, kind)
        dense = attribute(f"dense<{int(wrapped)}> : {kind}") if kind.shape else None
        return self.emit("arith.constant", (), kind, value=dense or wrapped)

    def combined(self, name, value, amount):
        return self.emit(name, (value, self.constant(amount, value.type)), value.type)

    def set_operand(self, position, value):
        self.op.operands = (*self.op.operands[:position], value, *self.op.operands[position + 1 :])

    def change_operand(self, position, change):
        self.set_operand(position, change(self.op.operands[position]))

    def users(self):
        return [op for op in self.function.walk() if set(op.operands) & set(self.op.results)]

    def replace_result(self, value):
        for op in self.users():
            op.operands = tuple(value if each is self.op.results[0] else each for each in op.operands)

    def move(self, position):
        self.block.ops.remove(self.op)
        self.block.ops.insert(position, self.op)

    def guard(self, condition):
        branch = self.made("scf.if", [condition])
        branch.regions = ((Block((), [self.op, self.made("scf.yield")]),), ())
        self.block.ops[self.position] = branch


def live_sites(function, level, release):
    """The site of each op on which some effect depends, in the order of the text."""
    needed = set()
    for op in reversed(list(function.walk())):
        if not op.results or op.regions or op in needed:
            needed |= {op, *(value.op for value in op.operands)}

    def search(block, outer):
        visible = (*outer, *block.arguments)
        for op in block.ops:
            if op in needed:
                yield Site(function, level, release, block, op, visible)
            for region in op.regions:
                for inner in region:
                    yield from search(inner, visible)
            visible += op.results

    return list(search(function.body, ()))
