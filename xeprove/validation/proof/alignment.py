"""Pairs the loops and the synchronisation of two programs, which cut their accesses into segments."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from xeprove.semantics.effects import Access, Allocation, Effect, Sync
from xeprove.validation.proof.loops import Loop, all_effects, is_barrier
from xeprove.validation.proof.obligations import UnprovedError

Segment = list[Access | Allocation]


class Section(NamedTuple):
    """The accesses of each program, and then the loop or the synchronisation of each that ends them."""

    source: Segment
    target: Segment
    sync_points: tuple[Effect, Effect] | None


def _is_idle(effect: Effect, is_used: Callable[[Loop], bool]) -> bool:
    """A loop that only reads, and whose results nothing uses. A while loop may not end, so it stays."""
    if not isinstance(effect, Loop) or is_used(effect):
        return False
    return not any(
        isinstance(each, Sync)
        or (isinstance(each, Access) and each.value)
        or (isinstance(each, Loop) and not each.trips)
        for each in all_effects([effect])
    )


def _merged(effects: Sequence[Effect]) -> list[tuple[Effect, Effect]]:
    """Each effect, beside itself as it counts.

    Barriers in a row count as their last, ordering what any does.
    """
    merged: list[tuple[Effect, Effect]] = []
    for effect in effects:
        last = merged[-1][1] if merged else None
        if (
            isinstance(last, Sync)
            and isinstance(effect, Sync)
            and last.control is effect.control
            and last.orders is not None
            and effect.orders is not None
        ):
            merged[-1] = effect, replace(effect, orders=last.orders | effect.orders)
        else:
            merged.append((effect, effect))
    return merged


def _stands_for(new: Effect, old: Effect) -> bool:
    if isinstance(old, Sync) and isinstance(new, Sync):
        return old.signature == new.signature and (old.orders or frozenset()) <= (new.orders or frozenset())
    return old.op.name == new.op.name


def sections(
    source: Sequence[Effect],
    target: Sequence[Effect],
    ignores_barriers: bool,
    is_used: Callable[[Loop], bool],
) -> list[Section]:
    """The target may have more barriers than the source. They can only rule out schedules."""
    if sum(isinstance(each, Loop) for each in source) > sum(isinstance(each, Loop) for each in target):
        source = [each for each in source if not _is_idle(each, is_used)]
    old, new = (
        _merged([e for e in each if not (ignores_barriers and is_barrier(e))]) for each in (source, target)
    )
    spare = sum(is_barrier(each) for each, _ in new) - sum(is_barrier(each) for each, _ in old)
    places = {(each.op.line, each.op.column) for each, _ in new if is_barrier(each)}
    found, segment, rest = [], Segment(), iter(new)
    claim = "the loops and barriers of both programs correspond"
    for effect, counted in (*old, (None, None)):
        if isinstance(effect, Access | Allocation):
            segment.append(effect)
            continue
        new_segment, sync_points = Segment(), None
        for candidate, candidate_counted in rest:
            if isinstance(candidate, Access | Allocation):
                new_segment.append(candidate)
                continue
            place = effect and (effect.op.line, effect.op.column)
            is_elsewhere = place in places and place != (candidate.op.line, candidate.op.column)
            fits = counted is not None and _stands_for(candidate_counted, counted)
            if is_barrier(candidate) and spare > 0 and (not fits or is_elsewhere):
                spare -= 1
                continue
            if effect is None or not fits:
                raise UnprovedError((effect or candidate).op, claim)
            sync_points = effect, candidate
            break
        if effect and not sync_points:
            raise UnprovedError(effect.op, claim)
        found.append(Section(segment, new_segment, sync_points))
        segment = []
    return found
