"""Trials for the `scatter`, `descriptor` and `fold` groups."""

from collections.abc import Mapping
from typing import Any

from xeprove.conformance.confirm.trial import Confirmation, Trial, judged, not_run
from xeprove.conformance.lowered import Recorder
from xeprove.conformance.probes import PASSES, kernel, typed
from xeprove.properties.descriptor.case import DescriptorCase, Surface
from xeprove.properties.descriptor.subject import DescriptorSubject
from xeprove.semantics.integers import wrap
from xeprove.semantics.values import Who
from xeprove.xegpu.access import MASKED, OPS, SCALAR, TRANSFER, VECTOR
from xeprove.xegpu.element_types import element_type
from xeprove.xegpu.memref import Memory, row_major
from xeprove.xegpu.syntax import parse_layout
from xeprove.xegpu.views import Collapse, Expand, Subview, View

_FOLD = "fold-memref-alias-ops"
_TO_XEVM = "convert-xegpu-to-xevm"
# The properties of a scattered op that concern only what is accepted.
_OF_THE_GUARD = ("chunk-ownership", "chunk-packing", "total-size")


def scatter(trial: Trial) -> Confirmation:
    values = trial.values
    if "layout" not in values or not isinstance(count := values["offsets"], int):
        raise not_run("the probe needs a layout and one dimension of offsets")
    layout, chunk, element = parse_layout(values["layout"]), values["chunk_size"], values["element"]
    shape = (count, chunk)[: len(layout.kept)]
    if trial.property in _OF_THE_GUARD:
        # Of the two forms of a scattered op, only the one with a descriptor is tested by the verifier.
        encoding = f"#xegpu.scatter_tdesc_attr<chunk_size = {chunk} : i64>"
        text = kernel(f"%tile: !xegpu.tensor_desc<{typed(shape, element)}, {encoding}, {layout}>", [])
        trial.compiled(text)
        return judged(
            True, "the verifier accepts a scattered descriptor with these sizes and this layout", text
        )

    offsets, mask, value = f"vector<{count}xindex>", f"vector<{count}xi1>", f"vector<{typed(shape, element)}>"
    own = f"#xegpu.layout<lane_layout = [{count}], lane_data = [1]>"
    beside, masked = values.get("offsets_layout", own), values.get("mask_layout", own)
    memref, matrix = f"memref<{count * chunk}x{element}>", f"!xegpu.mem_desc<{typed(shape, element)}>"
    if len(shape) != 2:
        raise not_run("only a matrix op shows what each lane holds, and it needs a chunk")
    lines = [
        f"%steps = vector.step {{layout_result_0 = {beside}}} : {offsets}",
        f"%chunk = arith.constant {{layout_result_0 = {beside}}} dense<{chunk}> : {offsets}",
        f"%offsets = arith.muli %steps, %chunk {{layout_result_0 = {beside}}} : {offsets}",
        f"%mask = arith.constant {{layout_result_0 = {masked}}} dense<true> : {mask}",
        f"%v = xegpu.load %in[%offsets], %mask <{{chunk_size = {chunk} : i64, layout = {layout}}}>"
        f" : {memref}, {offsets}, {mask} -> {value}",
        f"xegpu.store_matrix %v, %out[0, 0] <{{layout = {layout}}}> : {value}, {matrix}",
    ]
    return trial.miscompiled(
        kernel(f"%in: {memref}, %out: {matrix}", lines, PASSES["lane"], lanes=16), PASSES["lane"]
    )


def descriptor(trial: Trial) -> Confirmation:
    """The fault follows from the surface, so a compiler that emits the same surface has it."""
    values = trial.values
    sizes, strides, tile, offsets = (tuple(values[key]) for key in ("sizes", "strides", "tile", "offsets"))
    if len(tile) != 2 or values.get("base_offset"):
        raise not_run("the probe reads a 2-D block op on memory that starts at address 0")
    subject = DescriptorSubject(element_type(values["element"]), Memory(sizes, strides), tile, offsets)
    expected = DescriptorCase.of(subject, trial.rules).surface
    # The surface does not depend on the tile, so the probe has one that the hardware can move.
    block = f"!xegpu.tensor_desc<8x{max(16, 256 // subject.element.bits)}x{subject.element}>"
    given = offsets if any(offsets[:-2]) else offsets[-2:]
    lines = [
        "%base = arith.constant 0 : i64",
        f"%tile = xegpu.create_nd_tdesc %base, shape : {list(sizes)}, strides : {list(strides)}"
        f" : i64 -> {block}",
        f"xegpu.prefetch_nd %tile{list(given)} <{{l1_hint = #xegpu.cache_hint<cached>}}> : {block}",
    ]
    text = kernel("", lines, _TO_XEVM)
    run = Recorder(trial.compiled(text, [_TO_XEVM]), "xevm.blockprefetch2d", 1, trial.prover.tick)
    emitted = Surface(*(run.values[operand].at(Who(0, 0)) for operand in run.uses[0][0].operands))
    if emitted == (expected.base, *(wrap(number, 32) for number in expected[1:])):
        return judged(
            True, f"--{_TO_XEVM} emits this surface{'' if emitted == expected else ', cut to i32'}", text
        )
    return judged(False, f"after --{_TO_XEVM}, {emitted}", text)


def fold(trial: Trial) -> Confirmation:
    values = trial.values
    source = Memory(tuple(values["sizes"]), tuple(values["strides"]), values.get("base_offset", 0))
    view, spelling = _view(values["view"], source)
    is_dense = (
        not isinstance(view, Subview) and source.strides == row_major(source.sizes) and not source.offset
    )
    whole, part = (_memref(each, is_dense) for each in (source, view.of(source)))
    arrow = "to" if isinstance(view, Subview) else "into"
    lines = [f"%view = memref.{view.kind} %memory{spelling} : {whole} {arrow} {part}"]
    lines += _access(values["access"], part)
    results = f"%out: memref<{typed(tuple(values['access'].get('shape', ())), 'i32')}>"
    text = kernel(f"%memory: {whole}, {results}", lines, _FOLD)
    if trial.property != "still-verifies":
        return trial.miscompiled(text, _FOLD)
    trial.compiled(text)
    outcome = trial.tool.run(text, [_FOLD])
    fate = "verifies" if outcome.ok else f"fails: {outcome.cause}"
    return judged(not outcome.ok, f"the output of --{_FOLD} {fate}", text)


def _view(written: Mapping[str, Any], source: Memory) -> tuple[View, str]:
    ((kind, keys),) = written.items()
    if kind == Subview.kind:
        lists = [tuple(keys[name]) for name in ("offsets", "sizes", "steps")]
        return Subview(*lists, drop=tuple(keys.get("drop", ()))), " ".join(str(list(each)) for each in lists)  # type: ignore[misc]
    groups = tuple(map(tuple, keys["groups"]))
    if kind == Expand.kind:
        return Expand(groups, tuple(keys["sizes"])), f" {keys['groups']} output_shape {keys['sizes']}"
    return Collapse(groups), f" {keys['groups']}"


def _memref(memory: Memory, is_dense: bool) -> str:
    layout = "" if is_dense else f", strided<{list(memory.strides)}, offset: {memory.offset}>"
    return f"memref<{typed(memory.sizes, 'i32')}{layout}>"  # type: ignore[arg-type]


def _access(access: Mapping[str, Any], memref: str) -> list[str]:
    """The access moves data between the view and %out."""
    op, shape, indices = access["op"], tuple(access.get("shape", ())), access.get("indices", ())
    kind, reads = OPS[op], op.endswith(("load", "read"))
    if kind not in (SCALAR, VECTOR, MASKED, TRANSFER) or op in ("vector.expandload", "vector.compressstore"):
        raise not_run(f"there is no probe for {op}")
    vector, mask, out = (
        f"{k}<{typed(shape, e)}>" for k, e in (("vector", "i32"), ("vector", "i1"), ("memref", "i32"))
    )
    lines = ["%zero = arith.constant 0 : index", "%pad = arith.constant -1 : i32"]
    lines += [f"%i{dim} = arith.constant {index} : index" for dim, index in enumerate(indices)]
    place = f"%view[{', '.join(f'%i{dim}' for dim in range(len(indices)))}]"
    other = f"%out[{', '.join(['%zero'] * len(shape))}]"
    plain, types = ("memref", out) if kind == SCALAR else ("vector", f"{out}, {vector}")
    if kind == TRANSFER:
        promises = ", ".join(
            str(bool(each)).lower() for each in access.get("in_bounds", [False] * len(shape))
        )
        mapping = (
            f", permutation_map = affine_map<{access['permutation_map']}>"
            if "permutation_map" in access
            else ""
        )
        keys = f"{{in_bounds = [{promises}]{mapping}}}"
        rest = f", %pad {keys} : {memref}, {vector}" if reads else f" {keys} : {vector}, {memref}"
    elif kind == MASKED:
        lines += [
            f"%mask = arith.constant dense<true> : {mask}",
            f"%rest = arith.constant dense<-1> : {vector}",
        ]
        rest = (
            f", %mask, {'%rest' if reads else '%v'} : {memref}, {mask}, {vector}{f' into {vector}' * reads}"
        )
    else:
        rest = f" : {memref}" if kind == SCALAR else f" : {memref}, {vector}"
    if reads:
        return [*lines, f"%v = {op} {place}{rest}", f"{plain}.store %v, {other} : {types}"]
    return [
        *lines,
        f"%v = {plain}.load {other} : {types}",
        f"{op} {'' if kind == MASKED else '%v, '}{place}{rest}",
    ]
