"""All the checks of one kernel. Equal ones are kept once, at the first line that gives rise to them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from xeprove.frontends.kernel import folds, memory
from xeprove.frontends.kernel.kernels import Kernel
from xeprove.frontends.kernel.layout_conflicts import Flows
from xeprove.frontends.kernel.names import brief, distinct, extents
from xeprove.frontends.kernel.sites import TYPE, Site, chunk_size, sites
from xeprove.ir.core import Op
from xeprove.properties.claims import Check, Subject
from xeprove.properties.kernel.placed import Between, Unverified
from xeprove.properties.kernel.plain import IdCount, IllFormed, NoModelError, Unmodelled, Use
from xeprove.properties.kernel.reshape import ReshapeSubject
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.properties.relations.equivalent import EquivalentSubject
from xeprove.results.errors import InputError

# What a check is called within its kernel, its line, and its subject.
Found = tuple[str, int, Subject]


def kernel_checks(kernel: Kernel, verifies_ops: bool) -> list[Check]:
    """`verifies_ops`: the compiler tests the layouts on loads, stores and dpas, which LLVM 22 does not."""
    stated = sites(kernel)
    flows = Flows(kernel, stated)
    found = [*_layouts(stated, verifies_ops), *_handovers(flows), *_memory(kernel, flows)]
    found += [] if kernel.is_host else _id_counts(stated)
    first: dict[Subject, Found] = {}
    for each in sorted(found, key=lambda each: each[1]):
        subject = each[2]
        first.setdefault(subject.subject if isinstance(subject, Between) else subject, each)
    file = next(iter(kernel.ops)).file
    return list(distinct(Check(f"{kernel.name}: {name}", file, *rest) for name, *rest in first.values()))  # type: ignore[arg-type]


def _layouts(stated: Sequence[Site], verifies_ops: bool) -> Iterator[Found]:
    verified = {
        (site.layout, site.shape)
        for site in stated
        if site.key == TYPE or site.op.name == "xegpu.convert_layout" or (verifies_ops and not site.is_hint)
    }
    for site in stated:
        name, line = f"{brief(site.layout)} on {extents(site.shape or ())}", site.op.line
        if site.shape is None:
            reason = f"it is not known which value '{site.key}' describes on {site.op.name}"
            yield f"{site.key} of {site.op.name}", line, Unmodelled(reason)
        elif None in site.shape:
            yield name, line, Unmodelled("the shape has a dynamic extent, which no pass can distribute")
        elif site.shape:
            subject = LayoutSubject(site.layout, site.shape)  # type: ignore[arg-type]
            yield name, line, subject if (site.layout, site.shape) in verified else Unverified(subject)


def _handovers(flows: Flows) -> Iterator[Found]:
    for each in flows.handovers():
        subject: Subject = EquivalentSubject(each.has, each.needs, each.shape)
        name = f"{brief(each.has)} to {brief(each.needs)} on {extents(each.shape)}"
        if each.reshaped:
            subject = ReshapeSubject(each.has, each.shape, each.needs, each.reshaped)
            name += f" as {extents(each.reshaped)}"
        yield (
            name,
            each.consumer.line,
            Between(subject, each.producer.name, each.producer.line, each.consumer.name),
        )


def _id_counts(stated: Sequence[Site]) -> Iterator[Found]:
    groups: dict[tuple[str, tuple[int, int] | None], list[Use]] = {}
    for site in stated:
        shape: tuple[int, ...] = site.shape  # type: ignore[assignment]
        if shape and None not in shape and not malformed(site.layout, shape):
            use = Use(site.layout, shape, site.op.line)
            for sg_range in site.ranges if site.layout.sg_layout else ():
                groups.setdefault(("subgroup", sg_range), []).append(use)
            if site.layout.lane_layout:
                groups.setdefault(("lane", None), []).append(use)
    for (worker, sg_range), uses in groups.items():
        if sg_range or len({use.layout for use in uses}) > 1:
            subject = IdCount(worker, tuple(uses), sg_range)
            name = f"{worker}s" + (f" {sg_range[0]} to {sg_range[1] - 1}" if sg_range else "")
            yield name, (subject.odd or uses[0]).line, subject


def _memory(kernel: Kernel, flows: Flows) -> Iterator[Found]:
    accesses: dict[Op | None, list[Op | None]] = {}
    for op in kernel.ops:
        if op.name in memory.BLOCKS:
            accesses.setdefault(op.operands[op.name == "xegpu.store_nd"].op, []).append(op)
    for op in kernel.ops:
        if op.name in memory.SCATTERS:
            data, chunk = (op.results or op.operands)[0].type, chunk_size(op)
            name = f"{op.name} of {data}" + (f" in chunks of {chunk}" if chunk != 1 else "")
            yield from _attempt(name, op, partial(memory.scatter, op, flows))
        elif op.name == "xegpu.create_nd_tdesc":
            tile = op.results[0].type
            name = f"descriptor {extents(tile.shape)}x{tile.scalar} on {op.operands[0].type}"
            for access in accesses.get(op, [None]):
                yield from _attempt(name, op, partial(memory.descriptor, op, access))
        elif view := folds.viewed(op):
            name = f"{op.name} through {view.name.removeprefix('memref.')} of {view.operands[0].type}"
            yield from _attempt(name, op, partial(folds.fold, op, view))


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
