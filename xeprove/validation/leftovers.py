"""What a pass should have removed from a function, and did not."""

from collections.abc import Iterator

from xeprove.ir.core import Op, Value, layouts
from xeprove.toolchain.passes import PassStep
from xeprove.toolchain.release import Role

_CAST = "builtin.unrealized_conversion_cast"
_CONSUMED_FIELDS = {Role.WORKGROUP: "sg_layout", Role.BLOCKING: "inst_data", Role.LANE: "lane_layout"}
_REWRITING = (*_CONSUMED_FIELDS, Role.TO_XEVM)
_KNOWN_DIALECTS = ("xegpu.", "vector.", "arith.", "math.")


def leftovers(source: Op, target: Op, step: PassStep) -> tuple[str, ...]:
    """One warning for each kind of op or layout field that is left, with the first place of it."""
    first: dict[str, Op] = {}
    if step.role in _REWRITING:
        for what, op in _left(target, step.role, has_new_casts=len(_casts(target)) > len(_casts(source))):
            first.setdefault(what, op)
    return tuple(f"{step.name} left {what} ({op.name}, line {op.line})" for what, op in first.items())


def _left(function: Op, role: Role | None, has_new_casts: bool) -> Iterator[tuple[str, Op]]:
    field = _CONSUMED_FIELDS.get(role) if role else None
    for op in function.walk():
        if op.name == _CAST:
            if has_new_casts:
                yield "a cast that it did not resolve", op
        elif role is Role.TO_XEVM and op.name.startswith("xegpu."):
            yield f"{op.name} unconverted", op
        elif role is Role.LANE and op.name in ("xegpu.convert_layout", "gpu.warp_execute_on_lane_0"):
            yield f"{op.name} in code for single lanes", op
        elif field and any(getattr(layout, field) for layout in layouts(op)):
            yield f"{field} in a layout", op


def broken_cast(source: Op, target: Op, step: PassStep) -> str | None:
    """What is wrong with a cast that the pass made and that no later pass can lower, if there is one.

    A cast beside an argument, a call or an unknown op marks the edge of what the pass can see, and is
    no bug. Neither is any cast from a test pass, which applies only some of the patterns.
    """
    if step.role not in _REWRITING or step.name.startswith("test-") or _casts(source):
        return None
    used = {value for op in target.walk() if op.name != _CAST for value in op.operands}
    inside = {value for op in target.walk() if op.name.startswith(_KNOWN_DIALECTS) for value in op.operands}
    for cast in _casts(target):
        if not cast.operands and used.intersection(cast.results):
            return (
                f"it dropped a value that is still used, and put a cast of nothing there (line {cast.line})"
            )
        if inside.intersection(cast.results) and _is_from_known_ops(cast) and _changes_shape(cast):
            return f"it left a cast between ops whose types no longer fit each other (line {cast.line})"
    return None


def _casts(function: Op) -> list[Op]:
    return [op for op in function.walk() if op.name == _CAST]


def _is_from_known_ops(cast: Op) -> bool:
    pending: list[Value] = list(cast.operands)
    while pending:
        op = pending.pop().op
        if op is None or not op.name.startswith((_CAST, *_KNOWN_DIALECTS)):
            return False
        pending += op.operands if op.name == _CAST else ()
    return True


def _changes_shape(cast: Op) -> bool:
    return [value.type.shape for value in cast.operands] != [value.type.shape for value in cast.results]
