"""Block descriptors in LLVM main of mid-2026: all planes are stacked into one tall surface."""

from xeprove.lang import prod


def accepts_descriptor(memory, tile, offsets):
    """CreateNdDescToXeVMPattern after PR 215711 (read, not run).

    The pitch must divide each leading stride: a static one is refused otherwise, and a dynamic one
    is assumed to comply. A last stride of 1 is the op's documented precondition.
    """
    if memory.strides[-1] != 1 or not descriptor_falls_on_bytes(memory, tile, offsets):
        return False
    return all(stride % memory.strides[-2] == 0 for stride in memory.strides[:-2])


def block_surface(memory, offsets):
    """LoadStorePrefetchNdToXeVMPattern after PR 215711 (read, not run). Leading offsets move y."""
    row = memory.strides[-2]
    height = prod(memory.sizes[:-1])
    y = offsets[-2] + sum(x * (stride // row) for x, stride in zip(offsets[:-2], memory.strides))
    width, pitch = descriptor_bytes(memory, memory.sizes[-1]), descriptor_bytes(memory, row)
    return [descriptor_bytes(memory, memory.offset), width, height, pitch, offsets[-1], y]
