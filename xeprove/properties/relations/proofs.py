"""Proves, for all sizes, that two layouts give linked data to the same workers, tile by tile."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from xeprove.properties.layout import names
from xeprove.properties.layout.goals import Goal
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.starts import Starts
from xeprove.properties.relations.answers import Answer, repeats_source_tiles
from xeprove.properties.relations.questions import Question
from xeprove.rules.lang.rounds import index_in
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_equal, all_of, and_, conjuncts, disjuncts, eq, le, or_, within
from xeprove.smt.nonlinear.case_split import comparisons, split_cases
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.nonlinear.normalise import is_plain
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.rewrite import substitute, substitute_all, variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.layout import Sizes

# A hook with more cases than this gives goals that take minutes, so it is left to the search.
_MAX_STEPS = 24


def scenes(prover: Prover, rules: RuleSet, question: Question) -> tuple[LayoutProblem, LayoutProblem]:
    assert question.other is not None
    return (
        LayoutProblem(prover, rules, question.layout, question.shape),
        LayoutProblem(prover, rules, question.other, question.other_shape),
    )


def is_valid(prover: Prover, rules: RuleSet, question: Question, answer: Answer) -> bool:
    """The layout that a transform gives is well-formed and accepted."""
    if malformed(answer.other, question.other_shape):
        return False
    here, there = scenes(prover, rules, replace(question, other=answer.other))
    positive = all_of(le(1, size) for size in answer.other.sizes if terms.range_of(size)[0] < 1)
    # Nothing ties the reduced extents to the result, so no source layout is accepted on them all.
    accepted = bool(question.reduced) or there.accepted()
    return always(
        prover, and_(positive, accepted), {}, and_(answer.when, here.accepted(), question.precondition)
    )


def same_owners(prover: Prover, rules: RuleSet, question: Question, answer: Answer, in_order: bool) -> bool:
    """Where both layouts are accepted. With `in_order`, the n-th tiles also go together."""
    question = replace(question, other=answer.other)
    here, there = scenes(prover, rules, question)
    if [each.name for each in here.levels] != [each.name for each in there.levels]:
        return False
    if answer.compared is not None:
        return _same_by_starts(here, there, answer)
    # The hook's own conditions are solved first, so that each case has plain sizes.
    accepted = set(conjuncts(and_(here.accepted(), there.accepted())))
    positive = [le(1, size) for size in answer.other.sizes if terms.range_of(size)[0] < 1]
    own = all_of(
        [*(each for each in conjuncts(answer.when) if each not in accepted and _is_simple(each)), *positive]
    )
    sizes = list(
        {size: None for size in (*variables(*question.sizes), *question.sizes) if isinstance(size, Term)}
    )
    for case in prover.remember(
        ("relation", own, *sizes), partial(split_cases, prover, own, sizes, steps=_MAX_STEPS)
    ):
        new: dict[Int, Int] = dict(zip(sizes, case.terms))
        solved = question.map_sizes(lambda size: new.get(size, size))  # noqa: B023
        when = substitute(answer.when, {old: new[old] for old in sizes if old.op == "var"})
        if not _tile_by_tile(prover, rules, solved, all_of(case.facts), when, in_order):
            return False
    return True


def _is_simple(condition: Bool) -> bool:
    """Worth a case split up front: no choice, or a choice between equalities of sizes."""
    plain = (each.op == "zero" and is_plain(each.args[0]) for each in comparisons(condition))
    return len(disjuncts(condition)) == 1 or all(plain)


def _same_by_starts(here: LayoutProblem, there: LayoutProblem, answer: Answer) -> bool:
    # Equal static starts for every id, equal tiles, and static = dynamic on both sides.
    assert answer.compared is not None
    if len(here.levels) > 1:
        return False
    a, b = here.levels[0], there.levels[0]
    every_id = and_(eq(answer.compared, a.ids), eq(answer.compared, b.ids), all_equal(a.tile, b.tile))
    return always(here.prover, every_id, {}, answer.when) and all(map(_paths_agree, (here, there)))


def _paths_agree(scene: LayoutProblem) -> bool:
    def compute() -> bool:
        # The shape's own names would make equal problems look different.
        shape = tuple(terms.variable(f"S{dim}", 1) for dim in scene.layout.kept)
        general = LayoutProblem(scene.prover, scene.rules, scene.layout, shape)
        general.assumed = general.accepted()
        return general.proves(names.SAME_PATHS)

    return scene.prover.remember(("paths agree", scene.rules.digest, scene.layout), compute)


def _tile_by_tile(
    prover: Prover, rules: RuleSet, question: Question, known: Bool, when: Bool, in_order: bool
) -> bool:
    here, there = scenes(prover, rules, question)
    pairs = [(here.starts(DYNAMIC, a), there.starts(DYNAMIC, b)) for a, b in zip(here.levels, there.levels)]
    defined = and_(known, *(each.usable for pair in pairs for each in pair))

    def holds(goal: Goal | None) -> bool:
        # Few of these need what `accepts` says, which can make many cases.
        return goal is not None and (
            always(prover, goal.formula, goal.box, defined)
            or always(prover, goal.formula, goal.box, and_(defined, when, here.accepted(), there.accepted()))
        )

    cyclic = repeats_source_tiles(rules, question)
    goals = (goal for a, b in pairs for goal in _goals(question, a, b, in_order, cyclic))
    return defined is False or all(map(holds, goals))


def _linear(values: Sequence[Int], sizes: Sequence[Int], dims: Sequence[int]) -> Int:
    return index_in(tuple(values[dim] for dim in dims), tuple(sizes[dim] for dim in dims))  # type: ignore[misc]


def _goals(question: Question, a: Starts, b: Starts, in_order: bool, cyclic: bool) -> Iterator[Goal | None]:
    """None when a side is not one plain loop with a counter for each dimension."""
    sides = (a, b)
    if any(
        len(s.pieces) != 1
        or s.domain(s.pieces[0])[1] is not True
        or len(s.pieces[0].counts) != len(s.level.shape)
        for s in sides
    ):
        yield None
        return
    counts = [side.pieces[0].counts for side in sides]
    tiles = [side.level.tile for side in sides]
    shapes = [side.level.shape for side in sides]
    box: dict[Term, Int] = dict(a.ids)
    # Each side's round, and place within its tile. Unlinked dimensions stay at 0.
    rounds: list[list[Int]] = [[0] * len(shape) for shape in shapes]
    offsets: list[list[Int]] = [[0] * len(shape) for shape in shapes]
    sized = [eq(a.level.ids, b.level.ids)]
    for link in question.links:
        dims = (link.here, link.there)
        many, one = (0, 1) if len(link.here) >= len(link.there) else (1, 0)
        for values, bounds, name in ((rounds, counts, "round"), (offsets, tiles, "offset")):
            if name == "round" or len(dims[many]) > 1:
                for dim in dims[many]:
                    values[many][dim] = each = digit(f"{name}{many}.{dim}", bounds[many][dim])
                    box[each] = bounds[many][dim]
                values[one][dims[one][0]] = _linear(values[many], bounds[many], dims[many])
        sized.append(eq(*(terms.product(counts[s][dim] for dim in dims[s]) for s in (0, 1))))
        sized.append(eq(*(terms.product(tiles[s][dim] for dim in dims[s]) * link.widths[s] for s in (0, 1))))
    yield Goal(all_of(sized), {}, ())

    elements: list[Sizes] = []
    for s, side in enumerate(sides):
        values_of = {**dict(zip(side.pieces[0].counters, rounds[s])), **dict.fromkeys(side.ids, a.id)}
        elements.append(
            tuple(x + j for x, j in zip(substitute_all(side.pieces[0].value, values_of), offsets[s]))
        )
    # Row-major index times width is the same on both sides of each link.
    for link in question.links:
        here, there = (
            _linear(elements[s], shapes[s], dims) for s, dims in enumerate((link.here, link.there))
        )
        yield Goal(eq(here * link.widths[0], there * link.widths[1]), box, ())
    for s, side in enumerate(sides):
        linked = {dim for link in question.links for dim in (link.here, link.there)[s]}
        unlinked = [dim for dim in range(len(shapes[s])) if dim not in linked]
        yield Goal(all_of(within(elements[s][dim], 0, shapes[s][dim]) for dim in unlinked), box, ())
        repeats = cyclic and s == 0
        is_single = eq if in_order and not repeats else le
        yield Goal(all_of(is_single(1, counts[s][dim]) for dim in unlinked), {}, ())
        if in_order and repeats:
            # The source's list is repeated whole, so the result's extra rounds must be the slowest.
            later = [(outer, dim) for outer in linked for dim in unlinked if outer < dim]
            yield Goal(all_of(or_(*(eq(counts[s][dim], 1) for dim in pair)) for pair in later), {}, ())
        # What a round holds of the linked dimensions does not depend on the unlinked ones.
        counters = {side.pieces[0].counters[dim] for dim in unlinked}
        if not counters.isdisjoint(variables(*(side.pieces[0].value[dim] for dim in linked))):
            yield None
    grid = b.level.layout.keep(b.level.layout.grid)
    for dim in question.reduced:
        yield Goal(
            or_(eq(tiles[1][dim], shapes[1][dim]), le(grid[dim] * tiles[1][dim], shapes[1][dim])), {}, ()
        )
    if in_order:
        # Two links that swap places leave the list as it is only if one of them has a single round.
        for p in question.links:
            for q in question.links:
                if p.here < q.here and p.there > q.there:
                    lengths = (terms.product(counts[0][dim] for dim in link.here) for link in (p, q))
                    yield Goal(or_(*(eq(length, 1) for length in lengths)), {}, ())
