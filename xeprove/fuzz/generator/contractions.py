"""A `vector.contract` of three loaded values, for the conversion that turns some of them into dpas."""

from xeprove.fuzz.generator.builder import KernelBuilder
from xeprove.ir import types
from xeprove.ir.core import AffineMap, Opaque, Value

# The extent of each loop: the batch, the rows, the columns, and the dimension that is summed over.
_EXTENTS = {"b": 2, "m": 4, "n": 4, "k": 4}


def contraction(b: KernelBuilder) -> None:
    factor, element = b.pick("types", (("f16", "f32"), ("f32", "f32"), ("i8", "i32"), ("i32", "i32")), 0.5)
    batch = "b" if b.feature("rank 3", 0.25) else ""
    dims = {"lhs": "mk", "rhs": "kn", "acc": "mn"}
    for name, plain in dims.items():
        dims[name] = plain[::-1] if b.feature("permutation map", 0.15, name) else plain
        dims[name] = (
            dims[name] + batch if batch and b.feature("inner batch", 0.1, name) else batch + dims[name]
        )
    kind = "mul" if b.feature("reduction by mul", 0.1) else "add"
    loops = f"{batch}mnk"
    maps = tuple(
        AffineMap(len(loops), 0, tuple(("d", loops.index(dim)) for dim in each)) for each in dims.values()
    )
    iterators = tuple(Opaque("vector.iterator_type", "reduction" if n == "k" else "parallel") for n in loops)
    origin = [b.index(0)] * len(dims["acc"])

    def loaded(name: str, scalar: str) -> tuple[Value, Value]:
        shape = [_EXTENTS[dim] for dim in dims[name]]
        memory = b.argument(name, types.memref(shape, scalar))
        return memory, b.read("vector.load", memory, origin, types.vector(shape, scalar))

    (_, left), (_, right), (target, start) = (
        loaded("lhs", factor),
        loaded("rhs", factor),
        loaded("acc", element),
    )
    attributes = {"indexing_maps": maps, "iterator_types": iterators, "kind": Opaque("vector.kind", kind)}
    b.write(
        "vector.store",
        b.value("vector.contract", [left, right, start], start.type, **attributes),
        target,
        origin,
    )
