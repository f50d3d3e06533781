"""Trials for the `layout` and `relations` groups."""

from dataclasses import replace
from math import prod

from xeprove.conformance.cases import conformance
from xeprove.conformance.confirm.trial import Confirmation, Trial, judged, not_run
from xeprove.conformance.coordinates import property_name
from xeprove.conformance.probes import PASSES, Case, Shape, kernel, typed, verifier_probe
from xeprove.properties.layout import names
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.results.verdict import Verdict
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.syntax import parse_layout

_PROPAGATE = "xegpu-propagate-layout"
_CASTS = {"infer_broadcast": "broadcast", "infer_shape_cast": "shape_cast", "infer_bitcast": "bitcast"}


def layout(trial: Trial) -> Confirmation:
    """A compiler that takes the layout, and emits the very tiles that have the fault, has the fault."""
    if trial.property == names.SAME_PATHS:
        raise not_run("a compiler does not show its static path")
    case = Case(parse_layout(trial.values["layout"]), tuple(trial.values["shape"]))
    text = verifier_probe(case.layout, case.shape).text
    trial.compiled(text)
    ((_, *findings),) = conformance([case], trial.rules, trial.tool, trial.prover, DYNAMIC)
    # A level's fault shows only if the levels above it hand down the tile that the rules expect.
    reported = [each.property for each in findings]
    wanted = property_name(trial.values.get("level", ""))
    for finding in findings[: reported.index(wanted) + 1] if wanted in reported else findings:
        text = finding.counterexample.reproducers["mlir"] if finding.counterexample else text
        if finding.verdict is Verdict.UNSUPPORTED:
            raise not_run(finding.message)
        if finding.verdict is not Verdict.PROVED:
            is_undefined = trial.property == names.DEFINED and finding.verdict is Verdict.COMPILER_CRASHED
            return judged(is_undefined, finding.message, text)
    if trial.property == names.DEFINED:
        return judged(False, "the compiler gives every id its tiles", text)
    return judged(True, "the verifier accepts the layout, and the passes emit these very tiles", text)


def relation(trial: Trial) -> Confirmation:
    values, hook = trial.values, trial.values.get("hook", "")
    if not (hook.startswith("infer_") or hook == "is_transpose") or "other" not in values:
        raise not_run(f"no pass shows the answer of {hook or 'this hook'}")
    result, source = parse_layout(values["layout"]), parse_layout(values["other"])
    if hook == "is_transpose" or trial.property.endswith("tile-order"):
        if not result.sg_layout:
            raise not_run("only the workgroup pass acts on this answer, and these are layouts of lanes")
        return trial.miscompiled(_lowering(trial, result, source), PASSES["subgroup"])

    name = f"{_PROPAGATE}=layout-kind={'subgroup' if result.sg_layout else 'lane'}"
    text = _inference(trial, result, name)
    made = next(op for op in trial.compiled(text, [name]).walk() if op.name == "math.absi")
    inferred: Layout | None = made.attributes.get("layout_result_0")
    if inferred is None:
        return judged(False, f"--{_PROPAGATE} gives the source no layout", text)
    is_same = _plain(inferred) == _plain(source)
    return judged(
        is_same, f"--{_PROPAGATE} gives the source {'this very layout' if is_same else inferred}", text
    )


def _plain(layout: Layout) -> tuple[Layout, tuple[int, ...]]:
    return replace(layout, order=layout.effective_order, slices=()), layout.kept


def _types(trial: Trial) -> tuple[str, str]:
    """Those of the source and of the result."""
    source, result = (f"i{trial.values.get(key, 32)}" for key in ("source_bits", "result_bits"))
    return (
        f"vector<{typed(trial.values['other_shape'], source)}>",
        f"vector<{typed(trial.values['shape'], result)}>",
    )


def _operation(trial: Trial, attributes: str = "") -> list[str]:
    """The op that the hook is about, from %source to %result."""
    values, (source, result) = trial.values, _types(trial)
    if values["hook"] == "infer_reduction":
        return [
            f"%zero = arith.constant {attributes} dense<0> : {result}",
            f"%result = vector.multi_reduction <add>, %source, %zero {attributes} {values['dims']}"
            f" : {source} to {result}",
        ]
    if values["hook"] in _CASTS:
        return [f"%result = vector.{_CASTS[values['hook']]} %source {attributes} : {source} to {result}"]
    return [
        f"%result = vector.transpose %source, {values['permutation']} {attributes} : {source} to {result}"
    ]


def _store(trial: Trial, layout: Layout) -> tuple[str, list[str]]:
    """An argument, and the ops that store %result into it. Only a matrix op lowers under a slice."""
    shape, result = trial.values["shape"], _types(trial)[1]
    place = f"[{', '.join('0' * len(shape))}] <{{layout = {layout}}}>"
    memref, tile, matrix = (
        result.replace("vector", kind) for kind in ("memref", "!xegpu.tensor_desc", "!xegpu.mem_desc")
    )
    if layout.sg_layout and layout.slices and len(shape) == 2:
        return f"%out: {matrix}", [f"xegpu.store_matrix %result, %out{place} : {result}, {matrix}"]
    if layout.sg_layout and not layout.slices:
        tile = f"{tile[:-1]}, {layout}>"
    return f"%out: {memref}", [
        f"%tile = xegpu.create_nd_tdesc %out : {memref} -> {tile}",
        f"xegpu.store_nd %result, %tile{place} : {result}, {tile}",
    ]


def _inference(trial: Trial, layout: Layout, name: str) -> str:
    """A store asks for the result's layout, and propagation carries it back to the source."""
    source, (out, storing) = _types(trial)[0], _store(trial, layout)
    lines = [f"%source = math.absi %given : {source}", *_operation(trial), *storing]
    return kernel(f"%given: {source}, {out}", lines, name)


def _lowering(trial: Trial, result: Layout, source: Layout) -> str:
    """Data goes through the op under both layouts."""
    before: Shape = tuple(trial.values["other_shape"])
    if max(len(before), len(result.kept)) > 2 or (result.slices and len(result.kept) == 1):
        raise not_run("no probe loads and stores these ranks under these layouts")
    # The pass transposes only under orders that are written out and swapped, even where they mean nothing.
    result, source = (replace(each, order=each.effective_order) for each in (result, source))
    if "permutation" in trial.values and source.rank == result.rank == 2 and 1 in source.grid:
        source = replace(source, order=result.effective_order[::-1])
    vector, (arguments, storing) = _types(trial)[0], _store(trial, result)
    if len(before) == 2:
        matrix = f"!xegpu.mem_desc<{typed(before, 'i32')}>"
        arguments += f", %in: {matrix}"
        lines = [f"%source = xegpu.load_matrix %in[0, 0] <{{layout = {source}}}> : {matrix} -> {vector}"]
    else:
        steps = f"vector<{typed(before, 'index')}>"
        lines = [
            f"%steps = vector.step {{layout_result_0 = {source}}} : {steps}",
            f"%source = arith.index_cast %steps {{layout_result_0 = {source}}} : {steps} to {vector}",
        ]
    lines += [*_operation(trial, f"{{layout_result_0 = {result}}}"), *storing]
    return kernel(arguments, lines, PASSES["subgroup"], prod(result.grid))  # type: ignore[arg-type]
