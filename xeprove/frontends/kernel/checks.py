"""All the checks of one kernel. Equal ones are kept once, at the first line that gives rise to them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from xeprove.frontends.kernel import folds, memory
from xeprove.frontends.kernel.arithmetic import Arithmetic
from xeprove.frontends.kernel.hardware import hardware_subjects
from xeprove.frontends.kernel.kernels import Kernel
from xeprove.frontends.kernel.layout_conflicts import LayoutFlow, Mismatch
from xeprove.frontends.kernel.names import brief, distinct, extents
from xeprove.frontends.kernel.sites import TYPE, Site, chunk_size, sites, static_shape
from xeprove.frontends.kernel.verifier import verify
from xeprove.ir.core import Op
from xeprove.ir.xegpu import (
    BLOCK_ACCESSES,
    SCATTERED_ACCESSES,
    BlockAccess,
    CreateDescriptor,
    ScatteredAccess,
)
from xeprove.properties.claims import Check, Subject
from xeprove.properties.kernel.context import Between, Unverified
from xeprove.properties.kernel.id_count import GridChange, IdCounts, IdRange, id_count
from xeprove.properties.kernel.op_errors import IllFormed, NoModelError, Unmodelled
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.results.errors import InputError

# What a check is called within its kernel, its line, and its subject.
Found = tuple[str, int, Subject]


@dataclass(frozen=True, kw_only=True)
class KernelOptions:
    # The verifier that the rule set models tests the layouts on loads, stores and dpas.
    verifies_anchors: bool = True
    # The compiler's passes read `layout_result_N` and `layout_operand_N`, and do not recompute them.
    reads_temporary_layouts: bool = True
    # Layout propagation runs before distribution, and inserts a conversion where two anchors disagree.
    converts_layouts: bool = False
    # The chip whose `hardware-limits` are checked.
    target: str | None = None
    # See `Release.stacks_planes`.
    stacks_planes: bool = False
    # See `Release.drops_by_position`.
    drops_by_position: bool = True


def kernel_checks(kernel: Kernel, options: KernelOptions) -> list[Check]:
    """Raises MalformedOpError for an op that no verifier would have passed."""
    verify(kernel)
    stated = sites(kernel)
    read = [site for site in stated if options.reads_temporary_layouts or not site.is_temporary]
    flow = LayoutFlow(kernel, read)
    converted = [each for each in flow.mismatches if options.converts_layouts and each.is_convertible]
    direct = [each for each in flow.mismatches if not (options.converts_layouts and each.is_convertible)]
    found = [
        *_layouts(stated, options.verifies_anchors),
        *_mismatches(direct, is_converted=False),
        *_mismatches(converted, is_converted=True),
        *_memory(kernel, flow, options.drops_by_position),
    ]
    if not kernel.is_host:
        found += [*_id_counts(read, direct), *_id_ranges(read)]
    if options.target:
        limited = hardware_subjects(
            flow,
            options.target,
            is_blocked_later=False,
            stacks_planes=options.stacks_planes,
            drops_by_position=options.drops_by_position,
        )
        found += [(name, op.line, subject) for name, op, subject in limited]
    first: dict[object, Found] = {}
    for name, line, subject in sorted(found, key=lambda each: each[1]):
        key = (subject.subject, subject.is_converted) if isinstance(subject, Between) else subject
        first.setdefault(key, (name, line, subject))
    file = kernel.root.file
    return list(distinct(Check(f"{kernel.name}: {n}", file, line, each) for n, line, each in first.values()))


def _layouts(stated: Sequence[Site], verifies_anchors: bool) -> Iterator[Found]:
    verified = {
        (site.layout, site.shape)
        for site in stated
        if site.key == TYPE
        or site.op.name == "xegpu.convert_layout"
        or (verifies_anchors and not site.is_temporary)
    }
    for site in stated:
        name, line = f"{brief(site.layout)} on {extents(site.shape or ())}", site.op.line
        if site.shape is None:
            reason = f"it is not known which value '{site.key}' describes on {site.op.name}"
            yield f"{site.key} of {site.op.name}", line, Unmodelled(reason)
        elif None in site.shape:
            yield name, line, Unmodelled("the shape has a dynamic extent, which no pass can distribute")
        elif site.shape:
            subject = LayoutSubject(site.layout, static_shape(site.shape))
            yield name, line, subject if (site.layout, site.shape) in verified else Unverified(subject)


def _mismatches(mismatches: Sequence[Mismatch], is_converted: bool) -> Iterator[Found]:
    for each in mismatches:
        name = f"{brief(each.has)} to {brief(each.required)} on {extents(each.shape)}"
        if each.reshaped:
            name += f" as {extents(each.reshaped)}"
        yield name, each.consumer.op.line, replace(each.subject, is_converted=is_converted)


def _well_formed(stated: Sequence[Site]) -> list[Site]:
    return [
        site
        for site in stated
        if static_shape(site.shape) and not malformed(site.layout, static_shape(site.shape))
    ]


def _id_counts(stated: Sequence[Site], mismatches: Sequence[Mismatch]) -> Iterator[Found]:
    levels = {
        "subgroup": [site for site in _well_formed(stated) if site.layout.sg_layout and None in site.ranges],
        "lane": [site for site in _well_formed(stated) if site.layout.lane_layout],
    }
    for level, found in levels.items():
        if len({site.layout for site in found}) < 2:
            continue
        counts = sorted({id_count(site.layout, level) for site in found})
        changes = [
            GridChange(each.subject, id_count(each.has, level), id_count(each.required, level))
            for each in mismatches
            if each.has.level_name == level and id_count(each.has, level) != id_count(each.required, level)
        ]
        line = changes[0].owners.consumer_line if changes else found[0].op.line
        yield f"{level}s", line, IdCounts(level, tuple(counts), tuple(changes))


def _id_ranges(stated: Sequence[Site]) -> Iterator[Found]:
    ranges: dict[tuple[int, int], list[Site]] = {}
    for site in _well_formed(stated):
        for sg_range in filter(None, site.ranges if site.layout.sg_layout else ()):
            ranges.setdefault(sg_range, []).append(site)
    for sg_range, found in ranges.items():
        subject = IdRange(sg_range, tuple((site.layout, static_shape(site.shape)) for site in found))
        blamed = next((site for site in found if not subject.fits(site.layout)), found[0])
        yield f"subgroups {sg_range[0]} to {sg_range[1] - 1}", blamed.op.line, subject


def _memory(kernel: Kernel, flow: LayoutFlow, drops_by_position: bool) -> Iterator[Found]:
    arithmetic = Arithmetic(kernel, drops_by_position)
    accesses: dict[Op | None, list[BlockAccess | None]] = {}
    for block in (BlockAccess.of(op) for op in kernel.ops if op.name in BLOCK_ACCESSES):
        accesses.setdefault(block.descriptor.op, []).append(block)
    for op in kernel.ops:
        if op.name in SCATTERED_ACCESSES and (value := ScatteredAccess.of(op).value):
            chunk = chunk_size(op)
            name = f"{op.name} of {value.type}" + (f" in chunks of {chunk}" if chunk != 1 else "")
            yield from _attempt(name, op, partial(memory.scatter, op, flow))
        elif op.name == "xegpu.create_nd_tdesc":
            made = CreateDescriptor.of(op)
            name = f"descriptor {extents(made.type.shape)}x{made.type.scalar} on {made.source.type}"
            for access in accesses.get(op, [None]):
                yield from _attempt(name, op, partial(memory.descriptor, made, access, arithmetic))
        elif view := folds.viewed(op):
            name = f"{op.name} through {view.name.removeprefix('memref.')} of {view.operands[0].type}"
            yield from _attempt(name, op, partial(folds.fold, op, view, drops_by_position))


def _attempt(name: str, op: Op, build: Callable[[], Subject | None]) -> Iterator[Found]:
    try:
        subject = build()
    except NoModelError as error:
        subject = Unmodelled(str(error))
    except InputError as error:
        subject = IllFormed(
            op.name, tuple(str(each.type) for each in (*op.operands, *op.results)), error.cause
        )
    if subject is not None:
        yield name, op.line, subject
