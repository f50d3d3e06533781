"""Block descriptors: from memory of any rank to the 2-D surface that the hardware knows."""

I32_LIMIT = 2**31


def descriptor_bytes(memory, elements):
    return elements * memory.bits // 8


def descriptor_address(memory, index):
    return descriptor_bytes(memory, memory.offset + sum(i * s for i, s in zip(index, memory.strides)))


def descriptor_falls_on_bytes(memory, tile, offsets):
    """Elements narrower than a byte must make up whole bytes wherever the hardware counts bytes."""
    counts = [memory.offset, *memory.strides[:-1], offsets[-1] if len(tile) == 1 else memory.sizes[-1]]
    return all(count * memory.bits % 8 == 0 for count in counts)


def accepts_descriptor(memory, tile, offsets):
    """Hook. Rows are contiguous, and one plane's width, height and pitch fit in i32."""
    if memory.strides[-1] != 1 or not descriptor_falls_on_bytes(memory, tile, offsets):
        return False
    if len(tile) == 1:
        return True
    width, pitch = descriptor_bytes(memory, memory.sizes[-1]), descriptor_bytes(memory, memory.strides[-2])
    return width < I32_LIMIT and memory.sizes[-2] < I32_LIMIT and pitch < I32_LIMIT


def block_surface(memory, offsets):
    """Hook. The operands of a 2-D block op: [base, width, height, pitch, x, y].

    Base, width and pitch count bytes. The leading offsets are folded into the base, so the
    surface is one plane.
    """
    base = descriptor_address(memory, offsets[:-2])
    width = descriptor_bytes(memory, memory.sizes[-1])
    pitch = descriptor_bytes(memory, memory.strides[-2])
    return [base, width, memory.sizes[-2], pitch, offsets[-1], offsets[-2]]


def block_pointer(memory, offsets):
    """Hook. The byte at which a 1-D block starts."""
    return descriptor_address(memory, offsets)
