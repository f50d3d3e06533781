"""From two parsed modules to a finding for each function."""

from collections.abc import Callable, Collection
from dataclasses import replace

from xeprove.ir.core import Block, MalformedOpError, Op, functions
from xeprove.ir.symbols import inlined, references, scope_of
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.dialects.builtin import is_leftover_cast
from xeprove.semantics.values import UnsupportedError
from xeprove.smt.solver import Prover
from xeprove.validation.decision import decide
from xeprove.validation.levels import Levels, has_subgroup_layouts, possible_levels
from xeprove.validation.pair import PROPERTY, Options, Pair, make_pair
from xeprove.validation.proof.observables import unused_vectors
from xeprove.validation.proof.structural import are_alike, is_kernel
from xeprove.xegpu.level import Level

__all__ = ["LEFT_ALONE", "PROPERTY", "UNCHANGED", "validate_function", "validate_modules"]

UNCHANGED = "the two programs are the same"
LEFT_ALONE = Finding(PROPERTY, Verdict.PROVED, "the pass left it unchanged", method=UNCHANGED)
_SAME_EFFECTS = "the two programs are the same, but for where their pure ops stand"
_GLOBALS = "(globals)"


def validate_modules(
    before: Op,
    after: Op,
    prover: Prover,
    options: Options | Callable[[str], Options] | None = None,
    skipped: Collection[str] = (),
) -> dict[str, Finding]:
    """A finding for each function, by name. Host code that the pass left alone has none."""
    inputs, outputs, findings = functions(before), functions(after), {}
    for name, function in inputs.items():
        if name in skipped:
            continue
        if name not in outputs:
            findings[name] = _unsupported("the output has no function of this name")
            continue
        scopes = scope_of(before, function), scope_of(after, outputs[name])
        source, target = inlined(function, scopes[0]), inlined(outputs[name], scopes[1])
        is_same = are_alike(source, target, layouts=False, pure_order=False)
        if symbol := _unfollowed(references(source, scopes[0]), references(target, scopes[1]), is_same):
            findings[name] = _unsupported(
                f"it refers to {symbol}, which cannot be followed through this change"
            )
        elif is_kernel(function) or not is_same:
            findings[name] = validate_function(
                source, target, prover, options(name) if callable(options) else options
            )
        # If only its callees have changed, host code that has no model is left to their results.
        is_caller = not is_kernel(function) and are_alike(
            function, outputs[name], layouts=False, pure_order=False
        )
        if is_caller and name in findings and findings[name].verdict is Verdict.UNSUPPORTED:
            del findings[name]
    for name in sorted(outputs.keys() - inputs.keys()):
        if outputs[name].attributes.get("sym_visibility") != "private":
            findings[name] = _unsupported("the input has no function of this name")
    if not are_alike(_outside_functions(before), _outside_functions(after), layouts=False):
        findings[_GLOBALS] = _unsupported("the ops outside functions differ, and have no model")
    return findings


def _unsupported(message: str) -> Finding:
    return Finding(PROPERTY, Verdict.UNSUPPORTED, message)


def _unfollowed(old: dict[str, Op], new: dict[str, Op], is_same: bool) -> str | None:
    """A symbol that is left after inlining, and that has changed or has a body which a proof would need."""
    for name, op in (*old.items(), *new.items()):
        has_changed = name in old and name in new and not are_alike(old[name], new[name], layouts=False)
        if has_changed or (op.body.ops and not (is_same and name in old and name in new)):
            return name
    return None


def _outside_functions(module: Op) -> Op:
    """One op that holds the globals, the data layouts, and any other op that is in no function."""
    ops, pending = [], [module]
    while pending:
        outer = pending.pop()
        if sizes := {name: value for name, value in outer.attributes.items() if name.startswith("dlti.")}:
            ops.append(Op(outer.name, attributes=sizes))
        for op in outer.body.ops:
            if op.name in ("builtin.module", "gpu.module"):
                pending.append(op)
            elif not op.is_function:
                ops.append(op)
    return Op(module.name, regions=((Block((), ops),),))


def validate_function(before: Op, after: Op, prover: Prover, options: Options | None = None) -> Finding:
    """Whether `after` refines `before`, within the prover's timeout."""
    chosen = options or Options()

    def decided() -> Finding:
        # A pass that changes nothing has not split anything, whatever its name says.
        is_split = (
            not chosen.passes
            and chosen.source_level is Level.WORKGROUP
            and chosen.target_level in (Level.SUBGROUP, Level.LANE)
        )
        if not is_split and are_alike(before, after):
            return LEFT_ALONE
        try:
            return _in_every_reading(before, after, prover, chosen)
        except (UnsupportedError, MalformedOpError) as error:
            side = "the input" if error.op in set(before.walk()) else "the output"
            finding = _unsupported(f"{error} (line {error.op.line}, in {side})")
            return replace(finding, scope={"op": error.op.name, "line": error.op.line})

    return within_budget(PROPERTY, prover, decided)


def _in_every_reading(source: Op, target: Op, prover: Prover, options: Options) -> Finding:
    """A proof that the workgroup was split rightly holds in the other readings too, since the source
    is then run in step, and the target under every schedule.
    """
    readings = possible_levels(
        source, target, options.source_level, options.target_level, options.keeps_level
    )
    if options.passes and readings == [Levels.SPLIT] and not has_subgroup_layouts(source):
        # The workgroup pass has nothing to split here: this is code for subgroups already.
        readings = [Levels.SUBGROUP]
    findings = {}
    for levels in sorted(readings, key=lambda each: each is not Levels.SPLIT):
        pair = make_pair(source, target, levels, options)
        findings[levels] = finding = _at_levels(pair, prover)
        if pair.splits and finding.verdict is Verdict.PROVED:
            return finding
        may_share_work = pair.target.per_subgroup and not pair.source.per_subgroup
        if finding.verdict is Verdict.UNKNOWN and may_share_work and Levels.SPLIT not in readings:
            shared = _at_levels(make_pair(source, target, Levels.SPLIT, options), prover)
            if shared.verdict is Verdict.PROVED:
                return shared
    first, *others = findings.values()
    if all(each.verdict is first.verdict for each in others):
        assumptions = dict.fromkeys(text for each in findings.values() for text in each.assumptions)
        return replace(first, assumptions=tuple(assumptions))
    cases = "; ".join(f"{each.verdict} if {levels.value}" for levels, each in findings.items())
    message = f"the text leaves the levels open, so give --source-level and --target-level: it is {cases}"
    return Finding(PROPERTY, Verdict.UNKNOWN, message)


def _at_levels(pair: Pair, prover: Prover) -> Finding:
    source, target, launch = pair.source.function, pair.target.function, pair.launch
    if not pair.splits and not _gives_layouts_meaning(pair):
        if are_alike(source, target, layouts=False):
            return Finding(PROPERTY, Verdict.PROVED, "the pass changed only its layouts", method=UNCHANGED)
        if not unused_vectors(target) and are_alike(source, target, layouts=False, pure_order=False):
            message = "the pass only moved, merged or dropped pure ops"
            return Finding(PROPERTY, Verdict.PROVED, message, method=_SAME_EFFECTS)
    subgroups = f"up to {launch.subgroups}" if launch.is_open else launch.subgroups
    scope = {"subgroups": subgroups, "lanes": launch.lanes if pair.target.per_lane else 1}
    return replace(decide(pair, prover), scope=scope)


def _gives_layouts_meaning(pair: Pair) -> bool:
    """Layouts are hints, except where they tell which lane or subgroup holds what."""
    return not are_alike(pair.source.function, pair.target.function, pure_order=False) and any(
        "subgroup_block_io" in op.attributes or "warp_size" in op.attributes or is_leftover_cast(op)
        for op in pair.ops()
    )
