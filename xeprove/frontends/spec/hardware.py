"""The `hardware-limits` of a spec's checks."""

from xeprove.properties.claims import Subject
from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.kernel.hardware import HardwareSubject
from xeprove.properties.kernel.instructions import (
    ALIGNED_BUFFERS,
    BLOCK_OPS,
    BlockSurface,
    BlockUse,
    InstructionTiling,
    LaneUse,
)
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.properties.scatter.subject import ScatteredOp
from xeprove.smt.terms import product, variable
from xeprove.xegpu.uarch import target_named


def hardware_subject(subject: Subject, target: str) -> HardwareSubject | None:
    """None if the hardware sets no limit on what the check describes."""
    if isinstance(subject, BlockDescriptor) and len(subject.tile) > 1:
        return _block(subject, target)
    if isinstance(subject, LayoutSubject | ScatteredOp) and subject.layout and subject.layout.lane_layout:
        return HardwareSubject(LaneUse(product(subject.layout.lane_layout)), target, subject.parameters)
    return None


def _block(subject: BlockDescriptor, target: str) -> HardwareSubject:
    memory, bits = subject.memory, subject.element.bits
    column = subject.offsets[-1] if subject.offsets else None
    surface = BlockSurface(
        memory.offset * bits,
        memory.sizes[-1] * bits,
        memory.sizes[-2],
        memory.strides[-2] * bits,
        (variable("column") if column is None else column) * bits,
    )
    ops = (subject.op,) if subject.op else BLOCK_OPS
    aligned = ALIGNED_BUFFERS.format(target_named(target).limits.surface.base_alignment)
    use = BlockUse(ops, bits, subject.tile[-2:], 1, InstructionTiling.CUT_LATER, surface)
    return HardwareSubject(use, target, subject.parameters, (aligned,))
