"""Block descriptors in LLVM 23.1: the surface is always the first plane."""


def accepts_descriptor(memory, tile, offsets):
    """What --convert-xegpu-to-xevm lowers (run on 23.1.4). The last stride is not looked at.

    A 1-D block takes one offset, so the others are 0.
    """
    if len(tile) == 1 and any(offset != 0 for offset in offsets[:-1]):
        return False
    return descriptor_falls_on_bytes(memory, tile, offsets)


def block_surface(memory, offsets):
    """LoadStorePrefetchNdToXeVMPattern (run on 23.1.4). It drops the leading offsets."""
    base, width = descriptor_bytes(memory, memory.offset), descriptor_bytes(memory, memory.sizes[-1])
    pitch = descriptor_bytes(memory, memory.strides[-2])
    return [base, width, memory.sizes[-2], pitch, offsets[-1], offsets[-2]]


def block_pointer(memory, offsets):
    """The offset of a 1-D block counts elements, whatever the last stride is."""
    return descriptor_bytes(memory, memory.offset + offsets[-1])
