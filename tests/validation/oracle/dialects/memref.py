"""Views of memory, and the memref and vector ops that access them."""

from dataclasses import dataclass

import numpy as np

from tests.validation.oracle.memory import Space, space_of, stored_width
from tests.validation.oracle.table import grouped, means
from tests.validation.oracle.values import (
    POISON,
    U64,
    Array,
    UnmodelledError,
    chosen,
    joined,
    merged,
    padded,
    width_of,
)


@dataclass
class View:
    """The fields of a memref in each lane. The base is a byte address, and the others count elements."""

    base: np.ndarray
    offset: np.ndarray
    sizes: np.ndarray
    strides: np.ndarray

    @staticmethod
    def of(value):
        fields = value.signed()
        rank = fields.shape[1] // 2 - 1
        return View(fields[:, 0], fields[:, 1], fields[:, 2 : 2 + rank], fields[:, 2 + rank :])

    def packed(self, *origins):
        """As a value, which is poison if any of the values that it was made from is."""
        bits = np.column_stack([self.base, self.offset, self.sizes, self.strides]).astype(U64)
        flags = merged(np.column_stack([each.flags for each in origins]), 1)
        return Array(bits, flags[:, None].repeat(bits.shape[1], 1))

    def index(self, coordinates):
        """Coordinates have the lane first and the dimension second."""
        steps = (coordinates * padded(self.strides, coordinates.ndim)).sum(1)
        return padded(self.offset, steps.ndim) + steps

    def outside(self, coordinates):
        """For each coordinate, whether it is out of bounds."""
        return (coordinates < 0) | (coordinates >= padded(self.sizes, coordinates.ndim))


def box(start, shape):
    """The coordinates of a box that lies along the last dimensions, from each lane's start."""
    grid = np.zeros((start.shape[1], *shape), np.int64)
    if shape:
        grid[-len(shape) :] = np.indices(shape)
    return padded(start, grid.ndim + 1) + grid


def _row_major(sizes):
    ones = np.ones((len(sizes), 1), np.int64)
    return np.cumprod(np.hstack([ones, sizes[:, ::-1]]), 1)[:, : sizes.shape[1]][:, ::-1]


def _row(subgroup, values):
    return joined([subgroup.spread([]), *(each[:, None] for each in values)])


def _shape(subgroup, kind, dynamic):
    rest = iter(dynamic)
    return _row(subgroup, [next(rest) if size is None else subgroup.spread(size) for size in kind.shape])


@means("memref.alloca", "memref.alloc")
def allocate(subgroup, op, *dynamic):
    """Shared memory is one buffer for the workgroup, and any other is private to a lane."""
    kind, workgroup = op.results[0].type, subgroup.workgroup
    if dynamic or "strides" in kind.parameters or "map" in kind.parameters:
        raise UnmodelledError(f"an allocation of {kind}")
    space, bases = space_of(kind), []
    for owner in [None] if space is Space.SHARED else [(subgroup.number, n) for n in range(subgroup.lanes)]:
        if (op, owner) not in workgroup.allocations:
            buffer = workgroup.memory.allocate(-(-kind.count * stored_width(width_of(kind)) // 8), space)
            buffer.lives = np.zeros(len(buffer.data), np.int64)
            workgroup.allocations[op, owner] = buffer
        buffer = workgroup.allocations[op, owner]
        subgroup.lives[buffer] = subgroup.lives.get(buffer, 0) + 1
        bases.append(buffer.start)
    sizes = _shape(subgroup, kind, ())
    base = np.resize(bases, subgroup.lanes)
    return View(base, 0 * base, sizes.signed(), _row_major(sizes.signed())).packed(sizes)


def _window(subgroup, op, operands):
    keys = ("static_offsets", "static_sizes", "static_strides")
    return [subgroup.mixed(op.attributes[key], group) for key, group in zip(keys, grouped(op, operands)[1:])]


@means("memref.subview")
def subview(subgroup, op, *operands):
    source, window = View.of(operands[0]), _window(subgroup, op, operands)
    offsets, sizes, steps = (each.signed() for each in window)
    is_outside = source.outside(offsets) | source.outside(offsets + (sizes - 1) * steps)
    subgroup.assume_not(is_outside & (sizes != 0), "a subview leaves its source")
    strides, kind, kept = source.strides * steps, op.results[0].type, []
    # A dimension is dropped if it has size 1 and is not the next one that the result's type describes.
    wanted = list(zip(kind.shape, kind.parameters.get("strides") or [None] * len(kind.shape)))
    for dim, size in enumerate(op.attributes["static_sizes"]):
        can_drop = size == 1 and sizes.shape[1] - dim > len(wanted)
        if not can_drop or (wanted and wanted[0] in ((1, None), (1, strides[0, dim]))):
            kept.append(dim)
            wanted.pop(0)
    return View(source.base, source.index(offsets), sizes[:, kept], strides[:, kept]).packed(
        operands[0], *window
    )


@means("memref.reinterpret_cast")
def reinterpret_cast(subgroup, op, *operands):
    window = _window(subgroup, op, operands)
    offset, sizes, strides = (each.signed() for each in window)
    return View(View.of(operands[0]).base, offset[:, 0], sizes, strides).packed(operands[0], *window)


@means("memref.view")
def byte_view(subgroup, op, source, shift, *dynamic):
    old, sizes = View.of(source), _shape(subgroup, op.results[0].type, dynamic)
    base = old.base + old.offset + shift.signed()
    return View(base, 0 * base, sizes.signed(), _row_major(sizes.signed())).packed(source, shift, sizes)


@means("memref.expand_shape")
def expand_shape(subgroup, op, source, *dynamic):
    old, sizes = View.of(source), subgroup.mixed(op.attributes["static_output_shape"], dynamic)
    strides = np.ones_like(sizes.signed())
    for dim, group in enumerate(map(list, op.attributes["reassociation"])):
        strides[:, group] = _row_major(sizes.signed()[:, group]) * old.strides[:, [dim]]
    return View(old.base, old.offset, sizes.signed(), strides).packed(source, sizes)


@means("memref.collapse_shape")
def collapse_shape(subgroup, op, source):
    old, groups = View.of(source), op.attributes["reassociation"]
    sizes, strides = np.ones((2, subgroup.lanes, len(groups)), np.int64)
    for dim, group in enumerate(map(list, groups)):
        sizes[:, dim] = old.sizes[:, group].prod(1)
        strides[:, dim] = old.strides[:, max((d for d in group if old.sizes[0, d] != 1), default=group[-1])]
    return View(old.base, old.offset, sizes, strides).packed(source)


@means("memref.cast", "memref.memory_space_cast")
def cast(subgroup, op, source):
    kind = op.results[0].type
    stated = (kind.parameters.get("offset"), *kind.shape, *kind.parameters.get("strides", ()))
    for position, number in enumerate(stated, 1):
        if number is not None:
            subgroup.forbid(
                source.signed()[:, position] != number, "a memref does not have the type it is cast to"
            )
    return source


@means("memref.dim")
def dimension(subgroup, op, source, dim):
    rank = len(op.operands[0].type.shape)
    subgroup.forbid(dim.bits >= rank, "a memref has no such dimension")
    size = source[np.arange(subgroup.lanes), 2 + dim.signed() % rank]
    return Array(size.bits, size.flags | dim.flags)


@means("memref.extract_aligned_pointer_as_index")
def aligned_pointer(subgroup, op, source):
    return source[:, 0]


@means("memref.extract_strided_metadata")
def metadata(subgroup, op, source):
    return [joined([source[:, :1], subgroup.spread([0])]), *(source[:, n] for n in range(1, source.shape[1]))]


def check_alignment(subgroup, op, cells, is_per_element=False):
    """The `alignment` of an access holds for its first element, or for each one of a gather."""
    if alignment := op.attributes.get("alignment"):
        address = cells.base + cells.index * stored_width(cells.width) // 8
        broken = (address % alignment != 0) & (cells.active if is_per_element else True)
        subgroup.forbid(
            broken if is_per_element else broken.reshape(subgroup.lanes, -1)[:, 0], "a broken alignment"
        )


def _cells(subgroup, op, memref, coordinates, active=True):
    view = View.of(memref)
    subgroup.known(memref, "a memref")
    kind = next(value.type for value in op.operands if value.type.kind == "memref")
    if kind.scalar.kind == "vector":
        raise UnmodelledError(f"the type {kind}")
    cells = subgroup.cells(space_of(kind), view.base, view.index(coordinates), width_of(kind), active)
    check_alignment(subgroup, op, cells, op.name in ("vector.gather", "vector.scatter"))
    return cells


def _start(subgroup, indices):
    return subgroup.known(_row(subgroup, indices), "an index")


def _plain_cells(subgroup, op, memref, indices, shape, active=True):
    coordinates = box(_start(subgroup, indices), shape)
    if op.name.startswith("memref."):
        subgroup.assume_not(View.of(memref).outside(coordinates), "an index is out of bounds")
    return _cells(subgroup, op, memref, coordinates, active)


@means("memref.load", "vector.load")
def load(subgroup, op, memref, *indices):
    return subgroup.load(_plain_cells(subgroup, op, memref, indices, op.results[0].type.shape))


@means("memref.store", "vector.store")
def store(subgroup, op, value, memref, *indices):
    subgroup.store(_plain_cells(subgroup, op, memref, indices, value.shape[1:]), value)


def _masked_cells(subgroup, op, memref, operands):
    """The operands end with the mask and a value. A gather has its offsets before them."""
    active = subgroup.known(operands[-2], "a mask") != 0
    if "masked" in op.name:
        return _plain_cells(subgroup, op, memref, operands[:-2], active.shape[1:], active)
    offsets = operands[-3]
    subgroup.forbid(offsets.flags & POISON & active, "an offset is poison")
    coordinates = (
        padded(_start(subgroup, operands[:-3]), active.ndim + 1) + np.zeros_like(active, int)[:, None]
    )
    coordinates[:, -1] += offsets.signed(width_of(op.operands[-3].type))
    return _cells(subgroup, op, memref, coordinates, active)


@means("vector.maskedload", "vector.gather")
def masked_load(subgroup, op, memref, *operands):
    cells = _masked_cells(subgroup, op, memref, operands)
    return chosen(cells.active, subgroup.load(cells), operands[-1])


@means("vector.maskedstore", "vector.scatter")
def masked_store(subgroup, op, memref, *operands):
    subgroup.store(_masked_cells(subgroup, op, memref, operands), operands[-1])


def _transfer_cells(subgroup, op, memref, indices, mask, shape):
    dims = [None if term == 0 else term[1] for term in op.attributes["permutation_map"].results]
    coordinates = padded(_start(subgroup, indices), len(shape) + 2) + np.zeros((1, 1, *shape), int)
    for dim, steps in zip(dims, np.indices(shape)):
        if dim is not None:
            coordinates[:, dim] += steps
    active = np.ones((subgroup.lanes, *shape), bool)
    if mask:
        # The mask has the dimensions of the memref that are walked, in the memref's order.
        walked = sorted((dim, axis) for axis, dim in enumerate(dims) if dim is not None)
        active = subgroup.known(mask[0], "a mask")[:, *(np.indices(shape)[axis] for _, axis in walked)] != 0
    outside = View.of(memref).outside(coordinates)
    checked = [
        dim for dim, is_inside in zip(dims, op.attributes["in_bounds"]) if dim is not None and not is_inside
    ]
    active &= ~outside[:, checked].any(1)
    subgroup.assume_not(outside.any(1) & active, "a transfer is not in bounds")
    return _cells(subgroup, op, memref, coordinates, active)


@means("vector.transfer_read")
def transfer_read(subgroup, op, *operands):
    (memref,), indices, (padding,), mask = grouped(op, operands)
    cells = _transfer_cells(subgroup, op, memref, indices, mask, op.results[0].type.shape)
    return chosen(cells.active, subgroup.load(cells), padding.moved(lambda x: padded(x, cells.index.ndim)))


@means("vector.transfer_write")
def transfer_write(subgroup, op, *operands):
    (value,), (memref,), indices, mask = grouped(op, operands)
    subgroup.store(_transfer_cells(subgroup, op, memref, indices, mask, value.shape[1:]), value)
