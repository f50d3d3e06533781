"""What a function refers to by name, and the inlining of its calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xeprove.ir.core import Block, Op, Value

_CALLS = ("func.call", "llvm.call")
_RETURNS = ("func.return", "llvm.return", "gpu.return")
# A call or a callee with any other attribute may promise something.
_PLAIN_CALL = {"callee", "CConv", "TailCallKind", "fastmathFlags", "op_bundle_sizes", "operandSegmentSizes"}
_PLAIN_CALLEE = {
    *("sym_name", "sym_visibility", "function_type", "CConv", "linkage", "visibility_", "unnamed_addr"),
    *("no_inline", "always_inline", "workgroup_attributions"),
}
_MAX_INLINED = 20_000
_MAX_DEPTH = 16


def scope_of(module: Op, function: Op) -> dict[str, Op]:
    """The symbols beside a function, each under its name with the `@`."""
    parent = next(op for op in module.walk() if function in op.body.ops)
    return {f"@{op.attributes['sym_name']}": op for op in parent.body.ops if "sym_name" in op.attributes}


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.startswith("@"):
        yield value.replace('"', "")
    elif isinstance(value, tuple):
        for each in value:
            yield from _names(each)


def references(function: Op, scope: dict[str, Op]) -> dict[str, Op]:
    """The symbols that a function names, and those that they name in turn. A launch names none."""
    found: dict[str, Op] = {}
    pending = [function]
    while pending:
        for op in pending.pop().walk():
            names = _names(tuple(op.attributes.values())) if op.name != "gpu.launch_func" else ()
            for name in (name.partition("::")[0] for name in names):
                if name in scope and name not in found:
                    found[name] = scope[name]
                    pending.append(scope[name])
    return found


def inlined(function: Op, scope: dict[str, Op]) -> Op:
    """A copy in which each call of a function with one block is that block. Recursive calls stay."""
    if not any(op.name in _CALLS for op in function.walk()):
        return function
    count = 0

    def callee_of(op: Op, callers: Sequence[Op]) -> Op | None:
        callee = scope.get(next(_names(op.attributes.get("callee")), "")) if op.name in _CALLS else None
        if callee is None or callee in callers or len(callers) > _MAX_DEPTH or count > _MAX_INLINED:
            return None
        if not callee.body.ops or len(callee.regions[0]) > 1 or callee.body.ops[-1].name not in _RETURNS:
            return None
        has_promises = op.attributes.keys() - _PLAIN_CALL or callee.attributes.keys() - _PLAIN_CALLEE
        if op.attributes.get("CConv") != callee.attributes.get("CConv"):
            return None
        has_flags = getattr(op.attributes.get("fastmathFlags"), "body", "none") != "none"
        outer, inner = (*op.operands, *op.results), (*callee.body.arguments, *callee.body.ops[-1].operands)
        return (
            None
            if has_promises or has_flags or [v.type for v in outer] != [v.type for v in inner]
            else callee
        )

    def fresh(values: Sequence[Value], op: Op | None, copies: dict[Value, Value]) -> tuple[Value, ...]:
        copies.update({value: Value(value.type, op, value.index) for value in values})
        return tuple(copies[value] for value in values)

    def copied(ops: Sequence[Op], copies: dict[Value, Value], callers: Sequence[Op]) -> Iterator[Op]:
        nonlocal count
        for op in ops:
            count += 1
            operands = tuple(copies.get(value, value) for value in op.operands)
            if callee := callee_of(op, callers):
                *body, end = copied(
                    callee.body.ops, dict(zip(callee.body.arguments, operands)), (*callers, callee)
                )
                copies.update(zip(op.results, end.operands))
                yield from body
                continue
            copy = replace(op, operands=operands)
            copy.regions = tuple(
                tuple(
                    Block(fresh(b.arguments, None, copies), list(copied(b.ops, copies, callers)))
                    for b in region
                )
                for region in op.regions
            )
            copy.results = fresh(op.results, copy, copies)
            yield copy

    return next(copied([function], {}, [function]))
