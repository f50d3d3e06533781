"""Confirms counterexamples of the `scatter`, `descriptor` and `fold` groups on the compiler's passes."""

from collections.abc import Mapping, Sequence
from typing import Any

from xeprove.conformance.confirm.attempt import (
    Confirmation,
    ConfirmationAttempt,
    EndedError,
    confirmed,
    not_confirmed,
    not_run,
    unreachable,
)
from xeprove.conformance.lowered import Recorder
from xeprove.conformance.probes import probe_text
from xeprove.ir import types
from xeprove.ir.builder import IRBuilder, Offsets
from xeprove.ir.core import Opaque, Type, Value
from xeprove.properties.descriptor.case import I32, DescriptorCase, Surface
from xeprove.properties.descriptor.claims import DescriptorSubject
from xeprove.toolchain.release import Role
from xeprove.xegpu.access import OPS, SCALAR, parse_map
from xeprove.xegpu.element_types import element_type
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import Layout, Sizes
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.syntax import parse_layout
from xeprove.xegpu.views import Collapse, Expand, Subview

# The properties of a scattered op that concern only what is accepted.
_OF_THE_GUARD = ("chunk-ownership", "chunk-packing", "total-size")
_LANES = 16


def scatter(attempt: ConfirmationAttempt) -> Confirmation:
    values, ir = attempt.values, attempt.builder()
    if "layout" not in values or not isinstance(count := values["offsets"], int):
        raise not_run("the probe needs a layout and one dimension of offsets")
    layout, chunk, element = parse_layout(values["layout"]), values["chunk_size"], values["element"]
    shape = (count, chunk)[: len(layout.kept)]
    if chunk > 1 and not ir.forms.has_chunk_size:
        raise unreachable("a gather of this release has no chunk_size")
    if attempt.property in _OF_THE_GUARD and ir.forms.has_moving_descriptors:
        # Of the two forms of a scattered op, only the one with a descriptor is tested by the verifier.
        ir.argument("tile", types.scattered_desc(shape, element, layout, chunk))
        attempt.compiled(text := probe_text(ir))
        return confirmed("the verifier accepts a scattered descriptor with these sizes and this layout", text)
    if len(shape) != 2 and not ir.forms.has_batch_dims:
        raise not_run("only a matrix op shows what each lane holds, and it needs a chunk")
    value = _gather(ir, values, types.vector(shape, element), layout)
    matrix = ir.argument("out", types.mem_desc(shape, element))
    ir.at_offsets("xegpu.store_matrix", [value, matrix], [0] * len(shape), layout=layout)
    name = attempt.pass_name(Role.LANE)
    text = probe_text(ir, name, lanes=_LANES)
    if attempt.property not in _OF_THE_GUARD:
        return attempt.miscompiled(text, name)
    attempt.compiled(text)
    attempt.compiled(text, [name])
    return confirmed(f"--{name} lowers a gather with these sizes and this layout", text)


def _gather(ir: IRBuilder, values: Mapping[str, Any], result: Type, layout: Layout) -> Value:
    """Loads a whole buffer, one chunk after another."""
    count, chunk = values["offsets"], values["chunk_size"]
    own = Layout(lane_layout=(count,), lane_data=(1,))
    beside, masked = (
        parse_layout(values[key]) if key in values else own for key in ("offsets_layout", "mask_layout")
    )
    indices = types.vector([count], "index")
    steps = ir.value("vector.step", (), indices, layout_result_0=beside)
    offsets = ir.value(
        "arith.muli", [steps, ir.constant(indices, chunk, layout=beside)], indices, layout_result_0=beside
    )
    mask = ir.constant(types.vector([count], "i1"), True, layout=masked)
    base = ir.argument("in", types.memref([count * chunk], result.scalar.text))
    size = chunk if ir.forms.has_chunk_size else None
    return ir.value("xegpu.load", [base, offsets, mask], result, chunk_size=size, layout=layout)


def descriptor(attempt: ConfirmationAttempt) -> Confirmation:
    """The bug follows from the surface, so a compiler that emits the same surface has it."""
    values = attempt.values
    sizes, strides, tile, offsets = (tuple(values[key]) for key in ("sizes", "strides", "tile", "offsets"))
    if len(tile) < 2 or values.get("base_offset"):
        raise not_run("the probe reads a 2-D block op on memory that starts at address 0")
    subject = DescriptorSubject(element_type(values["element"]), Memory(sizes, strides), tile, offsets)
    expected, name = DescriptorCase.of(subject, attempt.rules).surface, attempt.pass_name(Role.TO_XEVM)
    text, remarks = _prefetch(attempt, is_hidden=False), []
    try:
        lowered = attempt.compiled(text, [name])
    except EndedError:
        # A verifier may hold constants to the hardware's limits, which a smallest counterexample breaks.
        text = _prefetch(attempt, is_hidden=True)
        lowered = attempt.compiled(text, [name])
        remarks.append("where the sizes are known only at run time")
    emitted = Surface(*Recorder(lowered, "xevm.blockprefetch2d", 1, attempt.prover.tick).first_operands())
    if emitted != (expected.base, *((number + I32) % (2 * I32) - I32 for number in expected[1:])):
        raise unreachable(f"after --{name}, {emitted}", text)
    if emitted != expected:
        remarks.append("cut to i32")
    return confirmed(", ".join([f"--{name} emits this surface", *remarks]), text)


def _prefetch(attempt: ConfirmationAttempt, is_hidden: bool) -> str:
    """With `is_hidden`, the subgroup's id is added to each size, and to each stride but the last."""
    values, ir = attempt.values, attempt.builder()
    sizes, strides, offsets = values["sizes"], values["strides"], values["offsets"]

    def given(numbers: Sequence[int]) -> Offsets:
        if not is_hidden:
            return numbers
        zero = ir.value("gpu.subgroup_id", (), types.INDEX)
        return [ir.value("arith.addi", [zero, ir.index(each)], types.INDEX) for each in numbers]

    # The surface does not depend on the tile, so the probe has one that the hardware can move.
    batch = [1] * (len(sizes) - 2) if ir.forms.has_batch_dims else []
    block = types.tensor_desc(
        [*batch, 8, max(16, 256 // element_type(values["element"]).bits)], values["element"]
    )
    base = ir.constant(types.ADDRESS, 0)
    tile = ir.create_descriptor(base, block, shape=given(sizes), strides=[*given(strides[:-1]), strides[-1]])
    place = offsets if batch or any(offsets[:-2]) else offsets[-2:]
    ir.at_offsets("xegpu.prefetch_nd", [tile], place, l1_hint=Opaque("xegpu.cache_hint", "cached"))
    return probe_text(ir, attempt.pass_name(Role.TO_XEVM))


def fold(attempt: ConfirmationAttempt) -> Confirmation:
    values, ir, name = attempt.values, attempt.builder(), attempt.pass_name(Role.VIEW_FOLD)
    source = Memory(tuple(values["sizes"]), tuple(values["strides"]), values.get("base_offset", 0))
    access_of(ir, values["access"], view_of(ir, values["view"], source))
    text = probe_text(ir, name)
    if attempt.property != "still-verifies":
        return attempt.miscompiled(text, name)
    attempt.compiled(text)
    outcome = attempt.tool.run(text, [name])
    if outcome.ok:
        return not_confirmed(f"the output of --{name} verifies", text)
    return confirmed(f"the output of --{name} fails: {outcome.cause}", text)


def view_of(ir: IRBuilder, written: Mapping[str, Any], source: Memory) -> Value:
    ((kind, keys),) = written.items()
    is_dense = kind != Subview.kind and source.strides == row_major(source.sizes) and not source.offset
    memory = ir.argument("memory", _memref(source, is_dense))
    if kind == Subview.kind:
        offsets, sizes, steps = (tuple(keys[name]) for name in ("offsets", "sizes", "steps"))
        part = Subview(offsets, sizes, steps, tuple(keys.get("drop", ()))).of(source)
        return ir.strided_view("memref.subview", memory, _memref(part, is_dense), offsets, sizes, steps)
    groups = tuple(map(tuple, keys["groups"]))
    view = Expand(groups, tuple(keys["sizes"])) if kind == Expand.kind else Collapse(groups)
    return ir.reshaped_view(f"memref.{kind}", memory, _memref(view.of(source), is_dense), groups)


def _memref(memory: Memory, is_dense: bool) -> Type:
    def numbers(sizes: Sizes) -> list[int | None]:
        return [size if isinstance(size, int) else None for size in sizes]

    strides = None if is_dense else numbers(memory.strides)
    return types.memref(numbers(memory.sizes), "i32", strides, numbers((memory.offset,))[0])


def access_of(ir: IRBuilder, access: Mapping[str, Any], view: Value) -> None:
    """The access moves data between the view and a plain buffer."""
    op, shape, rank = access["op"], tuple(access.get("shape", ())), len(view.type.shape)
    if op in ("vector.expandload", "vector.compressstore", "vector.gather", "vector.scatter"):
        raise not_run(f"there is no probe for {op}")
    plain = "memref" if OPS[op] == SCALAR else "vector"
    vector = types.vector(shape, "i32")
    value = vector.scalar if OPS[op] == SCALAR else vector
    out, origin = ir.argument("out", types.memref(shape, "i32")), [ir.index(0) for _ in shape]
    indices = [ir.index(each) for each in access.get("indices", ())]
    dims = parse_map(access["permutation_map"], rank) if "permutation_map" in access else None
    in_bounds = [bool(each) for each in access.get("in_bounds", ())]
    if op.endswith(("load", "read")):
        ir.write(f"{plain}.store", ir.read(op, view, indices, value, dims, in_bounds), out, origin)
    else:
        ir.write(op, ir.read(f"{plain}.load", out, origin, value), view, indices, dims, in_bounds)
