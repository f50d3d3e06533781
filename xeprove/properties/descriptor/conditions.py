"""The ways in which a lowered descriptor can differ from what the tile means."""

from xeprove.properties.descriptor.case import GUARD, I32, POINTER, SURFACE, DescriptorCase
from xeprove.properties.memory.cases import ErrorCondition
from xeprove.properties.memory.claims import AccessClaim
from xeprove.smt.logic import Bool, all_of, and_, any_of, eq, ne, not_, within
from xeprove.xegpu.layout import shape_text
from xeprove.xegpu.uarch import target_named


def _about_element(case: DescriptorCase, where: Bool, wrong: Bool, template: str) -> ErrorCondition:
    expected = case.subject.memory.address(case.index)

    def explain() -> list[str]:
        found = template.format(expected=f"address {expected}", read=case.address_text(case.bit_read))
        start = [str(case.surface)] if case.is_2d else []
        return [f"tile element {list(case.element)} is {list(case.index)} of the memory, {found}", *start]

    return ErrorCondition(
        wrong, explain, [case.lowering], where, values={"tile_element": case.element, "index": case.index}
    )


def wrong_address(case: DescriptorCase) -> ErrorCondition:
    # z in the memory and (r, c) on the surface  =>  B + (Y+r)*P + X+c = f + sum(z[d] * s[d])
    expected = case.subject.memory.address(case.index) * case.subject.element.bits
    wrong = and_(case.on_surface, ne(case.bit_read, expected))
    return _about_element(case, case.in_memory, wrong, "at {expected}, but the hardware takes {read}")


def not_padded(case: DescriptorCase) -> ErrorCondition:
    # z outside the memory  =>  (r, c) off the surface
    where = and_(case.is_2d, case.subject.boundary_check, not_(case.in_memory))
    template = "which is outside it and should be zero, but the hardware takes {read}"
    return _about_element(case, where, case.on_surface, template)


def lost(case: DescriptorCase) -> ErrorCondition:
    # z in the memory  =>  (r, c) on the surface
    template = "at {expected}, but it is off the surface and reads as zero"
    return _about_element(case, case.in_memory, not_(case.on_surface), template)


def overflows(case: DescriptorCase) -> ErrorCondition:
    if not case.is_2d:
        return ErrorCondition(False, list, [case.lowering])
    operands = {name: value for name, value in case.surface._asdict().items() if name != "base"}
    fits = {name: within(value, -I32, I32) for name, value in operands.items()}

    def explain() -> list[str]:
        name = next(name for name in fits if not fits[name])
        unit = " bytes" if name in ("width", "pitch") else ""
        return [f"the operand {name} is {operands[name]}{unit}, which does not fit in i32", str(case.surface)]

    return ErrorCondition(not_(all_of(fits.values())), explain, [case.lowering])


def no_such_block(case: DescriptorCase) -> ErrorCondition:
    subject = case.subject
    wanted = subject.op, subject.element.bits
    blocks = [block for block in target_named(subject.target).blocks if (block.op, block.bits) == wanted]
    height, width = subject.tile[-2:]
    tiled = any_of(and_(eq(height % block.height, 0), eq(width % block.width, 0)) for block in blocks)

    def explain() -> list[str]:
        what = f"{subject.op} of {subject.element} on {subject.target}"
        if not blocks:
            return [f"there is no block {what}"]
        heights, widths = (sorted({getattr(block, side) for block in blocks}) for side in ("height", "width"))
        return [
            f"no block {what} divides the tile {shape_text(subject.tile)}",
            f"blocks have heights {heights} and widths {widths}",
        ]

    return ErrorCondition(not_(tiled), explain)


_HOOKS = (SURFACE, POINTER, GUARD)

ADDRESS = AccessClaim(
    "address", "each element that is accessed is at its own address", [wrong_address], _HOOKS
)
PADDING = AccessClaim(
    "padding", "the elements that are padded are those outside the memory", [not_padded, lost], _HOOKS
)
FITS = AccessClaim("fits-i32", "every operand but the pointer fits in i32", [overflows], _HOOKS)
BLOCK_SHAPE = AccessClaim("block-shape", "the tile is made of blocks that the target has", [no_such_block])
# Half of `padding`. `prove` reports it apart, as a rule set can fail either half alone.
NOTHING_LOST = AccessClaim("padding/inside", "no element inside the memory is padded", [lost], _HOOKS)
