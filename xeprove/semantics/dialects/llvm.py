"""The ops that the conversions to XeVM emit, as LLVMOps.td and LLVM's language reference define them.

A call, `func.call` (FuncOps.td) too, has a model only if it names a math function of OpenCL.
"""

import re
from math import prod

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics import floats
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines, never
from xeprove.semantics.dialects.arith_float import float_function
from xeprove.semantics.dialects.vector import extracted, inserted
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Footprint, MemoryCell, Ref, Space, space_of
from xeprove.semantics.reductions import fastmath
from xeprove.semantics.values import ZERO, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import accessed_pointer, require_alignment
from xeprove.xegpu.indices import Index, flatten

# Such as @_Z22__spirv_ocl_native_expDv8_f: the length of the name, the name, and the operands' types.
_MANGLED = re.compile(r"@_Z(\d{1,3})(__spirv_ocl_\w+)")
_OPENCL_NAMES = {
    "divide": "arith.divf",
    "pow": "math.powf",
    "fabs": "math.absf",
    "rint": "math.roundeven",
}
_MANGLED_TYPES = {"f16": "Dh", "f32": "f", "f64": "d"}
_CALL_ATTRIBUTES = (
    "callee CConv TailCallKind fastmathFlags op_bundle_sizes convergent no_unwind will_return memory_effects"
)


def pointed_at(run: Interpreter, op: Op, pointer: Value) -> Ref:
    if pointer.type.kind != "pointer":
        raise UnsupportedError(op, f"has an address of the type {pointer.type}")
    return accessed_pointer(run, op, pointer, space_of(op, pointer.type) or Space.GLOBAL)


def consecutive(ref: Ref, kind: Type, lanes: int = 0) -> Footprint:
    """Elements that follow each other from a pointer. With `lanes`, the lanes take them in turn."""

    def cell(thread: Thread, index: Index) -> MemoryCell:
        view, slot = ref.at(thread), flatten(index, kind.extents)
        step = slot * lanes + thread.lane if lanes else slot
        return MemoryCell(True, view.base + step * kind.scalar.bits, (step,), view, view.is_poison)

    return Footprint(ref.buffer, kind.scalar, kind.extents, cell)


def _plain(run: Interpreter, op: Op, pointer: Value, kind: Type) -> Footprint:
    if op.attribute("ordering", int, 0):
        raise UnsupportedError(op, "is atomic")
    if kind.count * kind.scalar.bits % 8:
        run.proof_blockers.append(UnsupportedError(op, "moves a part of a byte, and so may touch all of it"))
    footprint = consecutive(pointed_at(run, op, pointer), kind)
    if "alignment" not in op.attributes:
        run.assume(Assumption.ANY_ALIGNMENT)
    require_alignment(run, op, footprint)
    return footprint


@defines("llvm.load", attributes="ordering alignment", pure=never)
def load(run: Interpreter, op: Op, pointer: Vector) -> Vector:
    return run.load(op, _plain(run, op, op.operands[0], op.results[0].type), lambda thread, index: ZERO)


@defines("llvm.store", attributes="ordering alignment", effect=True)
def store(run: Interpreter, op: Op, value: Vector, pointer: Vector) -> None:
    run.store(op, _plain(run, op, op.operands[1], op.operands[0].type), value)


@defines("llvm.mlir.undef")
def undefined(run: Interpreter, op: Op) -> Vector:
    return run.result(op, lambda thread, index: run.unspecified(op.results[0].type.scalar.bits))


@defines("llvm.mlir.zero")
def zero(run: Interpreter, op: Op) -> Vector:
    return run.result(op, lambda thread, index: ZERO)


def _position(op: Op, vector: Vector) -> tuple[Value, ...]:
    """It is unsigned, which matters only if its type is too narrow for the vector."""
    if op.operands[-1].type.bits <= (prod(vector.shape) - 1).bit_length():
        raise UnsupportedError(op, "has a position of so narrow a type that its sign bit counts")
    return op.operands[-1:]


@defines("llvm.extractelement")
def extract_element(run: Interpreter, op: Op, source: Vector, position: Vector) -> Vector:
    return extracted(run, op, source, _position(op, source))


@defines("llvm.insertelement")
def insert_element(run: Interpreter, op: Op, whole: Vector, part: Vector, position: Vector) -> Vector:
    return inserted(run, op, part, whole, _position(op, whole))


def _math_function(op: Op) -> tuple[str, bool] | None:
    """The math op that a call stands for, and whether it calls the native approximation."""
    found = _MANGLED.fullmatch(str(op.attributes.get("callee")))
    name = found[2][: int(found[1])].removeprefix("__spirv_ocl_") if found else ""
    plain = name.removeprefix("native_")
    meaning = "math.powf" if name == "native_powr" else _OPENCL_NAMES.get(plain, f"math.{plain}")
    if not found or meaning not in floats.OPERATIONS or len(op.results) != 1 or not op.operands:
        return None
    kind = op.operands[0].type
    mangled = (f"Dv{kind.count}_" if kind.shape else "") + _MANGLED_TYPES.get(kind.scalar.text, "?")
    return (meaning, name != plain) if found[2][int(found[1]) :].startswith(mangled) else None


@defines("llvm.call", "func.call", attributes=_CALL_ATTRIBUTES, pure=lambda op: bool(_math_function(op)))
def call(run: Interpreter, op: Op, *operands: Vector | Ref) -> list[Vector]:
    """A function that the module defines has been inlined by now."""
    function = _math_function(op)
    if function is None:
        raise UnsupportedError(
            op, f"calls {op.attributes.get('callee', 'a pointer')}, whose body is not known"
        )
    (name, is_native), flags = function, fastmath(run, op, "fastmathFlags")
    run.assume(Assumption.NATIVE_MATH if is_native else Assumption.OPENCL_MATH)
    if is_native and name == "math.powf":
        run.assume(Assumption.NATIVE_POWER)
    vectors = [run.vector_of(op, value) for value in op.operands]
    return [float_function(run, op, name, vectors, flags | {"afn"} if is_native else flags)]
