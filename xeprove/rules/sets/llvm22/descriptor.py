"""Block descriptors in LLVM 22.1: the surface comes from the two outer dimensions."""


def accepts_descriptor(memory, tile, offsets):
    """What --convert-xegpu-to-xevm lowers (run on 22.1.8, but not on types narrower than a byte).

    An access gives only as many offsets as its tile has dimensions, so the others are 0. The last
    stride is not looked at.
    """
    return all(offset == 0 for offset in offsets[: -len(tile)]) and descriptor_falls_on_bytes(
        memory, tile, offsets
    )


def block_surface(memory, offsets):
    """CreateNdDescToXeVMPattern and LoadStorePrefetchNdToXeVMPattern (run on 22.1.8).

    Sizes and strides are counted from the front, which is right only at rank 2.
    """
    base = descriptor_bytes(memory, memory.offset)
    width = descriptor_bytes(memory, memory.sizes[1])
    pitch = descriptor_bytes(memory, memory.strides[0])
    return [base, width, memory.sizes[0], pitch, offsets[-1], offsets[-2]]
