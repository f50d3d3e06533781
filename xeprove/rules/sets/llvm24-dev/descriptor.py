"""Block descriptors in LLVM main: all planes, and the gaps between them, make one tall surface."""

# The payload of a descriptor has room for the strides of three leading dimensions.
MAX_DESCRIPTOR_RANK = 5


def accepts_descriptor(memory, tile, offsets):
    """What --convert-xegpu-to-xevm lowers (run on main). The last stride is not looked at.

    A descriptor has the rank of its memory, and the pitch must divide each leading stride.
    """
    if memory.rank > (1 if len(tile) == 1 else MAX_DESCRIPTOR_RANK):
        return False
    whole_rows = all(stride % memory.strides[-2] == 0 for stride in memory.strides[:-2])
    return whole_rows and descriptor_falls_on_bytes(memory, tile, offsets)


def rows_before(memory, index):
    """The row of the surface at which the plane with this index starts."""
    return sum(at * (stride // memory.strides[-2]) for at, stride in zip(index, memory.strides))


def block_surface(memory, offsets):
    """CreateNdDescToXeVMPattern and LoadStorePrefetchNdToXeVMPattern (run on main)."""
    base, width = descriptor_bytes(memory, memory.offset), descriptor_bytes(memory, memory.sizes[-1])
    height = rows_before(memory, [size - 1 for size in memory.sizes[:-2]]) + memory.sizes[-2]
    y = rows_before(memory, offsets[:-2]) + offsets[-2]
    return [base, width, height, descriptor_bytes(memory, memory.strides[-2]), offsets[-1], y]
