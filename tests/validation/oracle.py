"""An eager interpreter on numpy arrays. It shares only the reader with the validator.

A value has one leading axis for the lanes. Floats are doubles. An element with no specified value is NaN.
"""

import numpy as np

from xeprove.ir.core import DYNAMIC, Dense

POINTER_CELLS = 8192
U = np.uint64


class OutOfBoundsError(Exception):
    pass


def unsigned(function):
    return lambda a, b: function(a.astype(U), b.astype(U)).astype(np.int64)


ELEMENTWISE = {
    **dict.fromkeys(["arith.addi", "arith.addf", "index.add"], np.add),
    **dict.fromkeys(["arith.subi", "arith.subf", "index.sub"], np.subtract),
    **dict.fromkeys(["arith.muli", "arith.mulf", "index.mul"], np.multiply),
    **dict.fromkeys(
        ["arith.index_cast", "arith.extf", "arith.truncf", "arith.extui", "arith.extsi"], lambda a: a
    ),
    **dict.fromkeys(["arith.uitofp", "arith.sitofp"], lambda a: a.astype(float)),
    **dict.fromkeys(["arith.maximumf", "arith.maxsi"], np.maximum),
    **dict.fromkeys(["arith.minimumf", "arith.minsi"], np.minimum),
    "arith.trunci": lambda a: a,
    "arith.divui": unsigned(np.floor_divide),
    "arith.remui": unsigned(np.remainder),
    "arith.andi": np.bitwise_and,
    "arith.ori": np.bitwise_or,
    "arith.xori": np.bitwise_xor,
    "arith.divf": np.divide,
    "arith.negf": np.negative,
    "math.absf": np.abs,
    "math.exp": np.exp,
    "xegpu.convert_layout": lambda a: a,
}
ORDERS = [np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal]
FOLDS = {"add": np.add, "mul": np.multiply, "maximumf": np.maximum, "minimumf": np.minimum}
FOLDS |= {"maxsi": np.maximum, "minsi": np.minimum}
NO_EFFECT = {"xegpu.prefetch_nd", "xegpu.prefetch", "xegpu.fence"}


def run(function, seed, subgroups, lanes, backwards=False):
    """Each argument's cells at the end, which of them were written, and what is returned."""
    random = np.random.default_rng(seed)
    arguments = []
    for value in function.body.arguments:
        kind = value.type
        if kind.text in ("index", "i1"):
            arguments.append(np.full(lanes, seed % (4 if kind.kind == "index" else 2)))
            continue
        shape = kind.shape if kind.element else (POINTER_CELLS,)
        cells = random.integers(0, 16, shape) if kind.scalar.kind == "int" and kind.element else None
        cells = random.integers(-500, 500, shape) / 256 if cells is None else cells
        arguments.append(Memory(cells, np.zeros(shape, bool)))
    shared = {}
    order = range(subgroups)[:: -1 if backwards else 1]
    workers = [Subgroup(n, lanes, seed, shared) for n in order]
    running = [worker.block(function.body, arguments) for worker in workers]
    with np.errstate(all="ignore"):
        while running:
            running = [each for each in running if next(each, None)]
    buffers = [each for each in arguments if isinstance(each, Memory)]
    return [b.cells for b in buffers] + [v[0] for v in workers[0].yielded], [b.written for b in buffers]


def differs(before, after, subgroups, lanes, splits):
    """Whether some run of the output ends otherwise than the input's."""
    for seed in (1, 2, 3):
        for backwards in (False, True) if subgroups > 1 else (False,):
            # One subgroup can stand for a collective program unless that asks for ids.
            asks = any(op.name == "gpu.subgroup_id" for op in before.walk())
            count = subgroups if asks or not splits else 1
            expected, old = run(before, seed, count, lanes if is_lane_level(before) else 1, backwards)
            try:
                actual, new = run(after, seed, subgroups, lanes if is_lane_level(after) else 1, backwards)
            except OutOfBoundsError:
                return True
            if any((b & ~a).any() for a, b in zip(old, new)):
                return True
            if not all(
                (np.isclose(b, a, rtol=1e-9, atol=1e-9) | np.isnan(a)).all() for a, b in zip(expected, actual)
            ):
                return True
    return False


def is_lane_level(function):
    def is_share(op):
        value = (op.results or op.operands)[0].type
        return value.count < next(v.type for v in op.operands if v.type.kind == "tensor_desc").count

    names = ("xegpu.load_nd", "xegpu.store_nd")
    return any(
        op.name in ("gpu.lane_id", "gpu.shuffle") or (op.name in names and is_share(op))
        for op in function.walk()
    )


class Memory:
    def __init__(self, cells, written, origin=0):
        self.cells, self.written, self.origin = cells, written, origin

    def access(self, coordinates, mask, value, fill):
        """Coordinates have the dimension first. With a fill, those out of bounds are skipped."""
        inside = np.all([(x >= 0) & (x < n) for x, n in zip(coordinates, self.cells.shape)], axis=0)
        if fill is None and (mask & ~inside).any():
            raise OutOfBoundsError
        active = inside & mask
        at = tuple(x[active] for x in coordinates)
        if value is not None:
            self.cells[at], self.written[at] = value[active], True
            return None
        result = np.full(
            active.shape, np.nan if fill is None and self.cells.dtype == float else 0, self.cells.dtype
        )
        result[active] = self.cells[at]
        return result


class Subgroup:
    def __init__(self, number, lanes, seed, shared):
        self.number, self.lanes, self.seed, self.shared = number, lanes, seed, shared
        self.values, self.yielded = {}, []

    def block(self, block, arguments=()):
        """A generator, which stops at each barrier."""
        self.values.update(zip(block.arguments, arguments))
        for op in block.ops:
            operands = [self.values[value] for value in op.operands]
            results = []
            if op.name.endswith((".yield", ".return")):
                self.yielded = operands
            elif op.name == "gpu.barrier":
                yield True
            elif op.name == "scf.if":
                for region in op.regions[0 if operands[0][0] else 1]:
                    yield from self.block(region)
                    results = self.yielded
            elif op.name == "scf.for":
                results = operands[3:]
                low, high, step = (int(each[0]) for each in operands[:3])
                if step <= 0 or (high - low) // step > 1000:
                    raise OutOfBoundsError
                for n in range(low, high, step):
                    yield from self.block(op.body, [self.spread(n), *results])
                    results = self.yielded
            elif op.name not in NO_EFFECT:
                results = [self.narrowed(self.compute(op, *operands), op)]
            self.values.update(zip(op.results, results))

    def spread(self, value):
        return np.broadcast_to(value, (self.lanes, *np.shape(value)))

    def narrowed(self, value, op):
        kind = op.results[0].type.scalar if op.results and isinstance(value, np.ndarray) else None
        if kind is None or kind.kind != "int" or kind.bits == 64:
            return value
        value = value.astype(np.int64)
        return value & 1 if kind.bits == 1 else (value << 64 - kind.bits) >> 64 - kind.bits

    def offsets(self, static, dynamic):
        """Shaped (dimension, lane)."""
        rest = iter(dynamic)
        return np.array([next(rest) if n == DYNAMIC else self.spread(n) for n in static]) if static else 0

    def compute(self, op, *x):
        given = op.attributes
        full = (self.lanes, *op.results[0].type.shape) if op.results else None
        if op.name in ELEMENTWISE:
            return ELEMENTWISE[op.name](*x)
        match op.name:
            case "arith.constant":
                value = np.array(
                    given["value"].values if isinstance(given["value"], Dense) else given["value"]
                )
                return self.spread(np.resize(value + 0, full[1:]))
            case "arith.cmpi":
                n = given["predicate"]
                return ORDERS[n](*x) if n < 6 else ORDERS[n - 4](*(each.astype(U) for each in x))
            case "arith.select":
                return np.where(x[0].reshape(x[0].shape + (1,) * (x[1].ndim - x[0].ndim)), x[1], x[2])
            case "affine.apply":
                return self.spread(0) + affine(
                    given["map"].results[0], x[: given["map"].dims], x[given["map"].dims :]
                )
            case "gpu.subgroup_id":
                return self.spread(self.number)
            case "gpu.block_id":
                return self.spread(self.seed % 2)
            case "gpu.lane_id":
                return np.arange(self.lanes)
            case "gpu.shuffle":
                source = np.arange(self.lanes) ^ x[1]
                return np.where(
                    (source >= 0) & (source < np.minimum(x[2], self.lanes)), x[0][source % self.lanes], np.nan
                )
            case "vector.step":
                return self.spread(np.arange(full[1]))
            case "vector.constant_mask" | "vector.create_mask":
                ends = self.offsets(given.get("mask_dim_sizes", [DYNAMIC] * len(x)), x)
                return (np.indices(full)[1:] < ends.reshape(ends.shape + (1,) * len(ends))).all(axis=0)
            case "vector.broadcast":
                return np.broadcast_to(
                    x[0].reshape(self.lanes, *(1,) * (len(full) - x[0].ndim), *x[0].shape[1:]), full
                )
            case "vector.shape_cast":
                return x[0].reshape(full)
            case "vector.transpose":
                return x[0].transpose(0, *(dim + 1 for dim in given["permutation"]))
            case "vector.extract":
                return x[0][:, *given["static_position"]]
            case "vector.extract_strided_slice":
                return x[0][:, *(slice(a, a + n) for a, n in zip(given["offsets"], given["sizes"]))]
            case "vector.insert" | "vector.insert_strided_slice":
                result = x[1].copy()
                box = (slice(a, a + n) for a, n in zip(given.get("offsets", ()), x[0].shape[1:]))
                result[:, *given.get("static_position", box)] = x[0]
                return result
            case "vector.reduction" | "vector.multi_reduction":
                fold = FOLDS[given["kind"].body]
                result = fold.reduce(x[0], tuple(dim + 1 for dim in given.get("reduction_dims", [0])))
                return fold(result, x[1]) if x[1:] else result
            case "xegpu.dpas":
                if len(full) == 2:
                    a = x[0].T.reshape(full[1], -1)
                    return (a @ x[1].T).T + sum(x[2:])
                return x[0] @ x[1] + sum(x[2:])
        return self.memory(op, *x)

    def memory(self, op, *x):
        given = op.attributes
        is_store = "store" in op.name
        value, x = (x[0], x[1:]) if is_store else (None, x)
        shape = (self.lanes, *(op.operands if is_store else op.results)[0].type.shape)
        match op.name:
            case "memref.alloca":
                return op
            case "xegpu.create_mem_desc":
                return self.shared.setdefault(
                    x[0], Memory(np.full(shape[1:], np.nan), np.zeros(shape[1:], bool))
                )
            case "xegpu.create_nd_tdesc" | "xegpu.update_nd_offset":
                return Memory(
                    x[0].cells, x[0].written, x[0].origin + self.offsets(given.get("const_offsets"), x[1:])
                )
            case "xegpu.load" | "xegpu.store":
                offsets, mask = (each.reshape(self.lanes, -1, 1) for each in x[1:])
                at = offsets + np.arange(np.prod(shape) // offsets.size)
                mask = np.broadcast_to(mask, at.shape).reshape(shape) != 0
                return x[0].access([at.reshape(shape)], mask, value, None)
            case "xegpu.load_matrix" | "xegpu.store_matrix" | "xegpu.load_nd" | "xegpu.store_nd":
                is_block = op.name.endswith("_nd")
                block = op.operands[is_store].type.shape if is_block else shape[1:]
                grid = np.indices(block)
                if np.prod(block) > np.prod(shape[1:]):
                    # Lane l has every 16th element from l on, or every 16th row if transposed.
                    run = block[-1] if "transpose" in given else 1
                    grid = (
                        grid.reshape(len(block), -1, self.lanes, run)
                        .swapaxes(1, 2)
                        .reshape(len(block), *shape)
                    )
                else:
                    grid = (grid.swapaxes(1, 2) if "transpose" in given else grid)[:, None]
                start = np.zeros((len(block), self.lanes), int) + x[0].origin
                start += self.offsets(given.get("const_offsets"), x[1:])
                at = grid + start.reshape(start.shape + (1,) * (grid.ndim - 2))
                return x[0].access(at, np.ones(shape, bool), value, 0 if is_block else None)
        raise NotImplementedError(op.name)


def affine(expression, dims, symbols):
    if isinstance(expression, int):
        return expression
    if expression[0] in ("d", "s"):
        return (dims if expression[0] == "d" else symbols)[expression[1]]
    a, b = (affine(each, dims, symbols) for each in expression[1:])
    return {"+": np.add, "*": np.multiply, "mod": np.mod, "floordiv": np.floor_divide}[expression[0]](a, b)
