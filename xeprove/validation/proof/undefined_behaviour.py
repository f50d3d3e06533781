"""The source's preconditions are facts, and the target's are obligations, for any id, index and iteration."""

from collections.abc import Iterator, Sequence
from itertools import islice

from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.dialects.gpu import subgroup_count
from xeprove.semantics.effects import Access, Precondition
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import address_of, is_padded
from xeprove.semantics.values import Thread
from xeprove.smt.logic import and_, eq, implies, lt
from xeprove.smt.rewrite import substitute_all
from xeprove.smt.terms import Term
from xeprove.validation.hints.tiles import likely_tiles
from xeprove.validation.pair import Pair
from xeprove.validation.proof.bounds import Bound
from xeprove.validation.proof.loops import Induction, Loop, all_effects
from xeprove.validation.proof.obligations import (
    Fact,
    ObligationChecker,
    access_fact,
    any_index,
    corners,
    precondition_fact,
)
from xeprove.xegpu.indices import inside

_MAX_INSTANCES = 64


def launch_facts(run: Interpreter, thread: Thread) -> Iterator[Fact]:
    yield Fact(lt(thread.subgroup, subgroup_count(run)), "")
    for buffer in run.buffers.values():
        if buffer.bits > 8 and not is_padded(buffer.bits):
            yield Fact(eq(address_of(run.domain, buffer) * 8 % buffer.bits, 0), Assumption.ALIGNED_BUFFERS)


def source_facts(run: Induction, thread: Thread) -> Iterator[Fact]:
    """Instances of what holds for every thread, index and iteration."""
    effects = list(all_effects(run.effects))
    facts = [
        precondition_fact(each, owner, index)
        for each in run.preconditions
        for owner in dict.fromkeys((run.thread, Thread(0, 0)))
        for index in dict.fromkeys((any_index("j", each.shape), *corners(each.shape)))
    ]
    facts += [
        access_fact(each, run.thread, index)
        for each in effects
        if isinstance(each, Access)
        for index in islice(corners(each.footprint.shape), 8)
    ]
    at_start = {c: 0 for each in effects if isinstance(each, Loop) and isinstance(c := each.counter, Term)}
    yield from facts
    yield from map(
        Fact, substitute_all([fact.formula for fact in facts], at_start), (f.assumption for f in facts)
    )
    yield from launch_facts(run, thread)


def source_bounds(run: Interpreter, thread: Thread) -> Iterator[Bound]:
    for limits in run.limits:
        if (is_reached := limits.control.at(thread)) is not False:
            yield from (Bound(is_reached, limit) for limit in run.assumed_limits(limits, thread))


def check_access(
    access: Access,
    thread: Thread,
    checker: ObligationChecker,
    known: Sequence[Fact] = (),
    is_matched: bool = False,
) -> None:
    """A matched access touches only cells that the source does, so they are in the buffer."""
    footprint = access.footprint
    cell = footprint.cell(thread, any_index("j", footprint.shape))
    is_inside = is_matched or footprint.is_safe or access.buffer.holds(cell.address, footprint.kind.bits)
    claim = "the access is defined, and stays within its buffer or the cells that the input touches"
    defined = and_(cell.is_legal, implies(cell.is_active, is_inside))
    checker.demand(defined, access.control.at(thread), access.op, claim, (access.buffer, cell.address), known)


def check_preconditions(pair: Pair, source: Induction, target: Induction, checker: ObligationChecker) -> None:
    thread = target.thread
    by_violation: dict[str, list[Precondition]] = {}
    for each in source.preconditions:
        by_violation.setdefault(each.violation, []).append(each)

    def instances(new: Precondition) -> Iterator[Fact]:
        """The source's precondition at each place where the target's op may be a part of its op."""
        for old in sorted(by_violation.get(new.violation, []), key=lambda old: old.op.line != new.op.line):
            for tile in likely_tiles(pair, old.op, (*old.op.operands, *old.op.results), old.shape, new.shape):
                place = tile.place(thread, any_index("j", new.shape))
                if len(place) == len(old.shape) and (fits := inside(place, old.shape)) is not False:
                    fact = precondition_fact(old, source.thread, place)
                    yield fact._replace(formula=implies(fits, fact.formula))

    for each in target.preconditions:
        if (claim := each.at(thread, any_index("j", each.shape))) is not True:
            known = list(islice(instances(each), _MAX_INSTANCES)) if each.shape else []
            checker.demand(claim, True, each.op, f"no op of the output {each.violation}", known=known)
