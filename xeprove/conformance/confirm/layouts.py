"""Confirms counterexamples of the `layout` and `relations` groups on the compiler's passes."""

from dataclasses import replace
from math import prod

from xeprove.conformance.cases import conformance
from xeprove.conformance.confirm.attempt import (
    Confirmation,
    ConfirmationAttempt,
    confirmed,
    not_confirmed,
    not_run,
    unreachable,
)
from xeprove.conformance.coordinates import property_name
from xeprove.conformance.probes import Case, probe_text, verifier_probe
from xeprove.ir import types
from xeprove.ir.builder import IRBuilder
from xeprove.ir.core import Opaque, Type, Value
from xeprove.properties.layout import names
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.results.verdict import Verdict
from xeprove.toolchain.release import Role
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.syntax import parse_layout

_CASTS = {"infer_broadcast": "broadcast", "infer_shape_cast": "shape_cast", "infer_bitcast": "bitcast"}
# The hooks that decide whether a conversion between two layouts is needed.
_COMPARISONS = ("compatible", "compared_ids")
# The op whose result, in a probe of propagation, is the source of the op in question.
_MARKER = "math.absi"


def layout(attempt: ConfirmationAttempt) -> Confirmation:
    """A compiler that takes the layout, and emits the very tiles that have the bug, has the bug."""
    if attempt.property == names.SAME_PATHS:
        raise not_run("no pass shows the static path")
    case = Case(parse_layout(attempt.values["layout"]), tuple(attempt.values["shape"]))
    text = verifier_probe(attempt.tool.release, case.layout, case.shape).text
    attempt.compiled(text)
    ((_, *findings),) = conformance([case], attempt.rules, attempt.tool, attempt.prover, DYNAMIC)
    # A level's bug shows only if the levels above it hand down the tile that the rules expect.
    reported = [each.property for each in findings]
    wanted = property_name(attempt.values.get("level", ""))
    for finding in findings[: reported.index(wanted) + 1] if wanted in reported else findings:
        text = finding.counterexample.reproducers["mlir"] if finding.counterexample else text
        if finding.verdict is Verdict.UNSUPPORTED:
            raise not_run(finding.message)
        if finding.verdict is Verdict.COMPILER_REFUSED:
            raise unreachable(finding.message, text)
        if finding.verdict is not Verdict.PROVED:
            if attempt.property == names.DEFINED and finding.verdict is Verdict.COMPILER_CRASHED:
                return confirmed(finding.message, text)
            return not_confirmed(finding.message, text)
    if attempt.property == names.DEFINED:
        return not_confirmed("the compiler gives every id its tiles", text)
    return confirmed("the verifier accepts the layout, and the passes emit these very tiles", text)


def relation(attempt: ConfirmationAttempt) -> Confirmation:
    values, hook = attempt.values, attempt.values.get("hook", "")
    if not (hook.startswith("infer_") or hook in ("is_transpose", *_COMPARISONS)):
        raise not_run(f"no pass shows the answer of {hook or 'this hook'}")
    if "other" not in values:
        raise not_run(f"{hook} gives no layout here, so there is none to look for in a pass's output")
    result, source = parse_layout(values["layout"]), parse_layout(values["other"])
    if hook in _COMPARISONS:
        return _conversion(attempt, result, source)
    if hook == "is_transpose" or attempt.property.endswith("tile-order"):
        if not result.sg_layout:
            raise not_run("only the workgroup pass acts on this answer, and these are layouts of lanes")
        return _lowering(attempt, result, source)
    return _inference(attempt, result, source)


def _plain(layout: Layout) -> tuple[Layout, tuple[int, ...]]:
    return replace(layout, order=layout.effective_order, slices=()), layout.kept


def _types(attempt: ConfirmationAttempt) -> tuple[Type, Type]:
    """Those of the source and of the result."""
    values = attempt.values
    return (
        types.vector(values.get("other_shape", values["shape"]), f"i{values.get('source_bits', 32)}"),
        types.vector(values["shape"], f"i{values.get('result_bits', 32)}"),
    )


def _operation(
    attempt: ConfirmationAttempt, ir: IRBuilder, source: Value, layout: Layout | None = None
) -> Value:
    """The op that the hook is about."""
    values, result = attempt.values, _types(attempt)[1]
    if values["hook"] == "infer_reduction":
        operands, dims = [source, ir.constant(result, 0, layout=layout)], tuple(values["dims"])
        kind = Opaque("vector.kind", "add")
        return ir.value(
            "vector.multi_reduction", operands, result, kind=kind, reduction_dims=dims, layout_result_0=layout
        )
    if values["hook"] in _CASTS:
        return ir.value(f"vector.{_CASTS[values['hook']]}", [source], result, layout_result_0=layout)
    permutation = tuple(values["permutation"])
    return ir.value("vector.transpose", [source], result, permutation=permutation, layout_result_0=layout)


def _has_matrix(ir: IRBuilder, vector: Type) -> bool:
    return len(vector.shape) == 2 or ir.forms.has_batch_dims


def _load(ir: IRBuilder, vector: Type, layout: Layout) -> Value:
    """A value whose elements all differ."""
    if _has_matrix(ir, vector):
        matrix, origin = (
            ir.argument("in", types.mem_desc(vector.shape, vector.scalar.text)),
            [0] * len(vector.shape),
        )
        return ir.at_offsets("xegpu.load_matrix", [matrix], origin, [vector], layout=layout).results[0]
    if len(vector.shape) > 2:
        raise not_run("no probe loads this rank in this release")
    steps = ir.value("vector.step", (), types.vector(vector.shape, "index"), layout_result_0=layout)
    return ir.value("arith.index_cast", [steps], vector, layout_result_0=layout)


def _store(ir: IRBuilder, value: Value, layout: Layout) -> None:
    """A matrix op takes any layout of subgroups, and a descriptor's type may not."""
    shape, element = value.type.shape, value.type.scalar.text
    if layout.sg_layout and _has_matrix(ir, value.type) and (layout.slices or len(shape) > 2):
        name, place = "xegpu.store_matrix", ir.argument("out", types.mem_desc(shape, element))
    else:
        is_typed = layout.sg_layout and (ir.forms.has_sliced_descriptors or not layout.slices)
        tile = types.tensor_desc(shape, element, layout if is_typed else None)
        name, place = (
            "xegpu.store_nd",
            ir.create_descriptor(ir.argument("out", types.memref(shape, element)), tile),
        )
    ir.at_offsets(name, [value, place], [0] * len(shape), layout=layout)


def _inference(attempt: ConfirmationAttempt, result: Layout, source: Layout) -> Confirmation:
    """A store asks for the result's layout, and propagation carries it back to the source."""
    propagation = attempt.pass_name(Role.PROPAGATION)
    name = attempt.tool.release.propagation(Role.WORKGROUP if result.sg_layout else Role.LANE)
    ir, vector = attempt.builder(), _types(attempt)[0]
    _store(ir, _operation(attempt, ir, ir.value(_MARKER, [ir.argument("given", vector)], vector)), result)
    text = probe_text(ir, name)
    attempt.compiled(text)
    marked = [op for op in attempt.compiled(text, [name]).walk() if op.name == _MARKER]
    inferred: Layout | None = marked[0].attributes.get("layout_result_0") if marked else None
    if inferred is None:
        return not_confirmed(f"--{propagation} gives the source no layout", text)
    if _plain(inferred) != _plain(source):
        return not_confirmed(f"--{propagation} gives the source {inferred}", text)
    return confirmed(f"--{propagation} gives the source this very layout", text)


def _lowering(attempt: ConfirmationAttempt, result: Layout, source: Layout) -> Confirmation:
    """Data goes through the op under both layouts."""
    ir, (before, after) = attempt.builder(), _types(attempt)
    # A pass may transpose only under orders that are written out and swapped, even where they mean nothing.
    result, source = (replace(each, order=each.effective_order) for each in (result, source))
    if "permutation" in attempt.values and source.rank == result.rank == 2 and 1 in source.grid:
        source = replace(source, order=result.effective_order[::-1])
    if not _has_matrix(ir, after) and (len(after.shape) > 2 or result.slices):
        if attempt.property != "is-transpose":
            raise not_run("no probe stores this rank under this layout in this release")
        return _transposition(attempt, result, source)
    _store(ir, _operation(attempt, ir, _load(ir, before, source), result), result)
    name = attempt.pass_name(Role.WORKGROUP)
    return attempt.miscompiled(probe_text(ir, name, subgroups=_count_ids(result, source)), name)


def _transposition(attempt: ConfirmationAttempt, result: Layout, source: Layout) -> Confirmation:
    """The pass refuses a transpose unless `isTransposeOf` holds, and then moves no data between subgroups."""
    ir, name = attempt.builder(), attempt.pass_name(Role.WORKGROUP)
    vector = _types(attempt)[0]
    # The transpose of a constant, or of a broadcast, would be folded away.
    spread = ir.value(
        "vector.broadcast", [ir.argument("given", vector.scalar)], vector, layout_result_0=source
    )
    marked = ir.value(_MARKER, [spread], vector, layout_result_0=source)
    _operation(attempt, ir, marked, result)
    text = probe_text(ir, name, subgroups=_count_ids(result, source))
    attempt.compiled(text)
    lowered = [op for op in attempt.compiled(text, [name]).walk() if op.name == "vector.transpose"]
    if not lowered or any(op.results[0].type.shape != result.keep(result.tile) for op in lowered):
        return not_confirmed(f"--{name} leaves no transpose of a subgroup's tile", text)
    return confirmed(f"--{name} has each subgroup transpose its own tile under these layouts", text)


def _conversion(attempt: ConfirmationAttempt, source: Layout, target: Layout) -> Confirmation:
    """A pass removes a `convert_layout` between layouts that it takes to be compatible."""
    if source.level_name != target.level_name or not (source.grid and target.grid):
        raise not_run("no pass converts between layouts of different levels")
    ir = attempt.builder()
    _store(ir, ir.convert_layout(_load(ir, _types(attempt)[1], source), source, target), target)
    name, ids = (
        attempt.pass_name(Role.WORKGROUP if source.sg_layout else Role.LANE),
        _count_ids(source, target),
    )
    text = probe_text(ir, name, subgroups=ids) if source.sg_layout else probe_text(ir, name, lanes=ids)
    return attempt.miscompiled(text, name)


def _count_ids(*layouts: Layout) -> int:
    return max(prod(size for size in each.grid if isinstance(size, int)) for each in layouts)
