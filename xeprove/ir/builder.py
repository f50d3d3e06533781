"""Builds a kernel as ops, and prints it in the generic form of any supported release.

The methods take what an op means. This module knows which operands, segments and attributes say that.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count

from xeprove.ir import types
from xeprove.ir.core import CMPI_PREDICATES, DYNAMIC, AffineMap, Block, Dense, Op, Opaque, Type, Value
from xeprove.ir.forms import OpForms
from xeprove.ir.printer import generic_form
from xeprove.xegpu.layout import Layout

# Each entry is a constant, or the value that gives it.
Offsets = Sequence[int | Value]

_SCRATCH_LAYOUTS = ("layout_result_", "layout_operand_")


def _split(offsets: Offsets) -> tuple[tuple[int, ...], list[Value]]:
    """The list of constants, with its dynamic places marked, and the operands that fill them."""
    static = tuple(DYNAMIC if isinstance(each, Value) else each for each in offsets)
    return static, [each for each in offsets if isinstance(each, Value)]


class IRBuilder:
    """One `gpu.func` in a `gpu.module`. Each op goes to the end of the block that is open."""

    def __init__(self, forms: OpForms) -> None:
        self.forms = forms
        self.chip = "pvc"
        self.body = Block()
        self._block = self.body
        self._names: dict[Value, str] = {}
        self._indices: dict[int, Value] = {}

    def text(self, module: str, function: str, has_target: bool = True, threads: int | None = None) -> str:
        """The whole module. With `threads`, the function is a kernel with a block of that known size."""
        inputs = ", ".join(str(argument.type) for argument in self.body.arguments)
        attributes: dict[str, object] = {"function_type": Type(f"({inputs}) -> ()"), "sym_name": function}
        if threads:
            attributes["kernel" if self.forms.has_kernel_property else "gpu.kernel"] = True
            attributes["known_block_size"] = (threads, 1, 1)
        body = Block(self.body.arguments, [*self.body.ops, Op("gpu.return")])
        inner = Op("gpu.func", attributes=attributes, regions=((body,),))
        outer = Op("gpu.module", attributes={"sym_name": module}, regions=((Block((), [inner]),),))
        if has_target:
            outer.attributes["targets"] = (Opaque("xevm.target", f'chip = "{self.chip}"'),)
        return generic_form(outer, self.forms, self._names)

    def argument(self, name: str, type: Type) -> Value:
        """A new argument of the function. A name that is taken gets a number."""
        value = Value(type, None, len(self.body.arguments))
        self.body.arguments += (value,)
        names = (name if number == 1 else f"{name}{number}" for number in count(1))
        self._names[value] = next(each for each in names if each not in self._names.values())
        return value

    def op(
        self, name: str, operands: Sequence[Value] = (), results: Sequence[Type] = (), **attributes: object
    ) -> Op:
        """An attribute that is None is left out, and so is a layout that the release would recompute."""
        ignored = _SCRATCH_LAYOUTS if self.forms.has_anchor_layouts_only else ()
        kept = {
            key: each for key, each in attributes.items() if not (each is None or key.startswith(ignored))
        }
        op = Op(name, tuple(operands), attributes=kept)
        op.results = tuple(Value(type, op, position) for position, type in enumerate(results))
        self._block.ops.append(op)
        return op

    def value(self, name: str, operands: Sequence[Value], result: Type, **attributes: object) -> Value:
        """The result of a new op that has one."""
        return self.op(name, operands, [result], **attributes).results[0]

    def segmented(
        self, name: str, groups: Sequence[Sequence[Value]], results: Sequence[Type], **attributes: object
    ) -> Op:
        """An op that has several optional or variadic operands."""
        operands = [value for group in groups for value in group]
        return self.op(name, operands, results, operandSegmentSizes=tuple(map(len, groups)), **attributes)

    def enum(self, dialect: str, name: str, case: str) -> Opaque:
        if self.forms.has_dotted_enums:
            return Opaque(f"{dialect}.{name}", case)
        return Opaque(dialect, f"{name} {case}")

    # arith and scf

    def constant(self, type: Type, *values: int | float, layout: Layout | None = None) -> Value:
        """A scalar, a splat, or a vector with these values in row-major order."""
        value = Dense(type, values) if type.kind == "vector" else values[0]
        return self.value("arith.constant", (), type, value=value, layout_result_0=layout)

    def index(self, number: int) -> Value:
        """A constant. One that stands outside every region is used again."""
        value = self._indices.get(number) or self.constant(types.INDEX, number)
        if self._block is self.body:
            self._indices[number] = value
        return value

    def compare(self, predicate: str, left: Value, right: Value, layout: Layout | None = None) -> Value:
        result = types.vector(left.type.shape, "i1") if left.type.kind == "vector" else types.BOOLEAN
        number = CMPI_PREDICATES.index(predicate)
        return self.value("arith.cmpi", (left, right), result, predicate=number, layout_result_0=layout)

    @contextmanager
    def region(self, op: Op, *arguments: Type) -> Iterator[tuple[Value, ...]]:
        """Opens a further region of an op, and gives its arguments. The caller ends it with a yield."""
        outer = self._block
        self._block = Block(tuple(Value(type, None, position) for position, type in enumerate(arguments)))
        op.regions += ((self._block,),)
        yield self._block.arguments
        self._block = outer

    def subgroup_range(self, first: int, end: int) -> AbstractContextManager[None]:
        """Opens a region that only the subgroups in [first, end) enter."""
        own = self.value("gpu.subgroup_id", (), types.INDEX)
        tests = [self.compare("sge", own, self.index(first)), self.compare("slt", own, self.index(end))]
        inside = self.value("arith.andi", tests, types.BOOLEAN)
        return self._then(self.op("scf.if", [inside], sg_id_range=(first, end)))

    @contextmanager
    def _then(self, branch: Op) -> Iterator[None]:
        with self.region(branch):
            yield
            self.op("scf.yield")
        branch.regions += ((),)

    # gpu and xegpu

    def barrier(self) -> None:
        scope = Opaque("gpu.barrier_scope", "workgroup") if self.forms.has_barrier_scope else None
        self.op("gpu.barrier", scope=scope)

    def create_descriptor(
        self, source: Value, type: Type, offsets: Offsets = (), shape: Offsets = (), strides: Offsets = ()
    ) -> Value:
        """Only a release with `has_moving_descriptors` takes offsets here."""
        lists = {"const_offsets": offsets} if self.forms.has_moving_descriptors else {}
        lists |= {"const_shape": shape, "const_strides": strides}
        static = {name: _split(each)[0] or None for name, each in lists.items()}
        groups = [[source], *(_split(each)[1] for each in lists.values())]
        return self.segmented("xegpu.create_nd_tdesc", groups, [type], **static).results[0]

    def at_offsets(
        self,
        name: str,
        operands: Sequence[Value],
        offsets: Offsets,
        results: Sequence[Type] = (),
        **attributes: object,
    ) -> Op:
        """A block op or a matrix op: one whose last operands are its dynamic offsets."""
        static, dynamic = _split(offsets)
        return self.op(name, [*operands, *dynamic], results, const_offsets=static or None, **attributes)

    def convert_layout(self, value: Value, source: Layout, target: Layout) -> Value:
        layouts = {"input_layout": source, "target_layout": target, "layout_result_0": target}
        return self.value("xegpu.convert_layout", [value], value.type, **layouts)

    def anchor(self, value: Value, layout: Layout) -> Value:
        """Gives a layout to the result of an op that, in this release, may be unable to carry one."""
        return self.convert_layout(value, layout, layout) if self.forms.has_anchor_layouts_only else value

    # memref and vector

    def strided_view(
        self, name: str, source: Value, result: Type, offsets: Offsets, sizes: Offsets, strides: Offsets
    ) -> Value:
        """`memref.subview` or `memref.reinterpret_cast`."""
        lists = {"offsets": _split(offsets), "sizes": _split(sizes), "strides": _split(strides)}
        static = {f"static_{key}": numbers for key, (numbers, _) in lists.items()}
        groups = [[source], *(values for _, values in lists.values())]
        return self.segmented(name, groups, [result], **static).results[0]

    def reshaped_view(self, name: str, source: Value, result: Type, groups: Sequence[Sequence[int]]) -> Value:
        """`memref.expand_shape` or `memref.collapse_shape`."""
        shape = result.extents if name == "memref.expand_shape" else None
        reassociation = tuple(map(tuple, groups))
        return self.value(name, [source], result, reassociation=reassociation, static_output_shape=shape)

    def read(
        self,
        name: str,
        memory: Value,
        indices: Sequence[Value],
        result: Type,
        dims: Sequence[int] | None = None,
        in_bounds: Sequence[bool] | None = None,
        padding: float = -1,
        mask: Value | None = None,
    ) -> Value:
        """A load of the memref or vector dialect. A masked load has a mask that is all true.

        A transfer moves along `dims`, where a negative entry is a broadcast.
        """
        if name == "vector.transfer_read":
            groups = [[memory], indices, [self.constant(result.scalar, padding)], [mask] if mask else []]
            return self.segmented(
                name, groups, [result], **_transfer(memory, result, dims, in_bounds)
            ).results[0]
        if name == "vector.maskedload":
            every = self.constant(types.vector(result.shape, "i1"), True)
            return self.value(name, [memory, *indices, every, self.constant(result, padding)], result)
        return self.value(name, [memory, *indices], result)

    def write(
        self,
        name: str,
        value: Value,
        memory: Value,
        indices: Sequence[Value],
        dims: Sequence[int] | None = None,
        in_bounds: Sequence[bool] | None = None,
        mask: Value | None = None,
    ) -> None:
        """The store that matches `read`."""
        if name == "vector.transfer_write":
            attributes = _transfer(memory, value.type, dims, in_bounds)
            self.segmented(name, [[value], [memory], indices, [mask] if mask else []], [], **attributes)
        elif name == "vector.maskedstore":
            self.op(
                name, [memory, *indices, self.constant(types.vector(value.type.shape, "i1"), True), value]
            )
        else:
            self.op(name, [value, memory, *indices])


def _transfer(
    memory: Value, vector: Type, dims: Sequence[int] | None, in_bounds: Sequence[bool] | None
) -> dict[str, object]:
    rank, moved = len(memory.type.shape), len(vector.shape)
    dims = range(rank - moved, rank) if dims is None else dims
    return {
        "in_bounds": tuple(in_bounds or (dim < 0 for dim in dims)),
        "permutation_map": AffineMap(rank, 0, tuple(0 if dim < 0 else ("d", dim) for dim in dims)),
    }
