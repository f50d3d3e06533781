"""Proves, for all sizes, that two layouts give linked data the same owners, tile by tile."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from xeprove import time_limits
from xeprove.properties.layout import names
from xeprove.properties.layout.forms import unknown_sizes
from xeprove.properties.layout.goals import Goal
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.levels import DistributionLevel, malformed
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.starts import Starts, starts
from xeprove.properties.relations.answers import Answer, repeats_source_tiles
from xeprove.properties.relations.questions import Link, Question
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_equal, all_of, and_, any_of, conjuncts, disjuncts, eq, le, or_, within
from xeprove.smt.nonlinear.case_split import comparisons, project, split_cases
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.nonlinear.normalise import is_plain
from xeprove.smt.nonlinear.tactic import always, canonical
from xeprove.smt.rewrite import substitute, substitute_all, subterms, variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Term, variable
from xeprove.xegpu.indices import dot, row_major
from xeprove.xegpu.layout import Sizes

# A hook with more cases than this gives goals that take minutes, so it is left to the search.
_MAX_STEPS = 400
_FEW_SIZES, _MAX_QUOTIENTS = 4, 4


def problems(prover: Prover, rules: RuleSet, question: Question) -> tuple[LayoutProblem, LayoutProblem]:
    assert question.other is not None
    return (
        LayoutProblem(prover, rules, question.layout, question.shape),
        LayoutProblem(prover, rules, question.other, question.other_shape),
    )


def _distributing_levels(problem: LayoutProblem) -> list[DistributionLevel]:
    """The levels down to the last that has subgroups or lanes."""
    return problem.levels[:-1] if problem.levels[-1].name == "instruction" else problem.levels


def _positive_sizes(answer: Answer) -> list[Bool]:
    """A condition for each size of the answer that is not positive by its range alone."""
    return [le(1, size) for size in answer.other.sizes if terms.range_of(size)[0] < 1]


def is_valid(prover: Prover, rules: RuleSet, question: Question, answer: Answer) -> bool:
    """The layout that a transform gives is well-formed and accepted."""
    if malformed(answer.other, question.other_shape):
        return False
    here, there = problems(prover, rules, replace(question, other=answer.other))
    positive = all_of(_positive_sizes(answer))
    # Nothing ties the reduced extents to the result, so no source layout is accepted on them all.
    accepted = bool(question.reduced) or there.accepted()
    return follows(
        prover, and_(positive, accepted), and_(answer.when, here.accepted(), question.precondition)
    )


def follows(prover: Prover, goal: Bool, hypothesis: Bool) -> bool:
    """For a goal over sizes. Under a long premise, a hazard mostly rests on what is said of a few of them."""
    known = set(conjuncts(hypothesis))

    def holds(part: Bool) -> bool:
        choices = disjuncts(part)
        groups = {frozenset(variables(each)): None for each in choices}
        for few in (each for each in groups if len(each) <= _FEW_SIZES and len(groups) > 1):
            narrow = any_of(each for each in choices if few.issuperset(variables(each)))
            if always(prover, narrow, {}):
                return True
        return always(prover, part, {}, hypothesis)

    return prover.remember(
        ("follows", goal, hypothesis),
        lambda: all(holds(each) for each in conjuncts(goal) if each not in known),
    )


def same_owners(prover: Prover, rules: RuleSet, question: Question, answer: Answer, in_order: bool) -> bool:
    """Where both layouts are accepted. With `in_order`, the n-th tiles also go together."""
    question = replace(question, other=answer.other)
    here, there = problems(prover, rules, question)
    if [each.name for each in _distributing_levels(here)] != [
        each.name for each in _distributing_levels(there)
    ]:
        return False
    if answer.compared is not None:
        return _same_by_starts(here, there, answer)
    # The hook's own conditions are solved first, so that each case has plain sizes.
    accepted = set(conjuncts(and_(here.accepted(), there.accepted())))
    positive = _positive_sizes(answer)
    own = all_of(
        [*(each for each in conjuncts(answer.when) if each not in accepted and _is_simple(each)), *positive]
    )
    return all(
        _tile_by_tile(prover, rules, *finer, in_order)
        for case in _cases(prover, question, own, answer.when)
        for finer in _with_whole_quotients(prover, rules, case)
    )


class _Case(NamedTuple):
    """A question over the sizes of one case, what is known of them, and where the hook gives its answer."""

    question: Question
    known: Bool
    when: Bool


def _cases(prover: Prover, question: Question, hypothesis: Bool, when: Bool) -> Iterator[_Case]:
    every = (*variables(*question.sizes, hypothesis, when), *question.sizes)
    sizes = list({size: None for size in every if isinstance(size, Term)})
    split = partial(split_cases, prover, hypothesis, sizes, steps=_MAX_STEPS)
    for case in prover.remember(("relation", hypothesis, *sizes), split):
        new: dict[Int, Int] = dict(zip(sizes, case.terms))
        values: dict[Term, Int] = {old: new[old] for old in sizes if old.op == "var"}
        solved = prover.remember(("solved", when, *values.items()), partial(substitute, when, values))
        yield _Case(question.map_sizes(lambda size: new.get(size, size)), all_of(case.facts), solved)  # noqa: B023


def _with_whole_quotients(prover: Prover, rules: RuleSet, case: _Case, depth: int = 0) -> Iterator[_Case]:
    """A quotient of sizes makes every goal slow, and `accepts` mostly implies that it has no remainder."""
    assert case.question.other is not None
    for term in subterms(case.known, *case.question.other.sizes) if depth < _MAX_QUOTIENTS else ():
        if term.op == "div" and all(map(is_plain, term.args)):
            accepted = problems(prover, rules, case.question)[1].accepted()
            own = set(variables(term))
            related = [each for each in conjuncts(and_(case.known, accepted)) if own <= set(variables(each))]
            is_whole = eq(term.args[0] % term.args[1], 0)
            if _implied(prover, is_whole, all_of(related)):
                for finer in _cases(prover, case.question, and_(case.known, is_whole), case.when):
                    yield from _with_whole_quotients(prover, rules, finer, depth + 1)
                return
    yield case


def _implied(prover: Prover, goal: Bool, hypothesis: Bool) -> bool:
    goal, hypothesis = canonical({}, [goal, hypothesis])[1]
    return prover.remember(
        ("implied", goal, hypothesis), partial(prover.proves, goal, hypothesis, limit=time_limits.SIDE_QUERY)
    )


def _is_simple(condition: Bool) -> bool:
    """Worth a case split up front: no choice, or a choice between equalities of sizes."""
    plain = (each.op == "zero" and is_plain(each.args[0]) for each in comparisons(condition))
    return len(disjuncts(condition)) == 1 or all(plain)


def _same_by_starts(here: LayoutProblem, there: LayoutProblem, answer: Answer) -> bool:
    # Equal static starts for every id, equal tiles, and static = dynamic on both sides.
    assert answer.compared is not None
    if len(_distributing_levels(here)) > 1:
        return False
    a, b = here.levels[0], there.levels[0]
    every_id = and_(eq(answer.compared, a.ids), eq(answer.compared, b.ids), all_equal(a.tile, b.tile))
    return always(here.prover, every_id, {}, answer.when) and all(map(_paths_agree, (here, there)))


def _paths_agree(problem: LayoutProblem) -> bool:
    def compute() -> bool:
        # The shape's own names would make equal problems look different.
        shape = unknown_sizes("S", problem.layout.kept)
        general = LayoutProblem(problem.prover, problem.rules, problem.layout, shape)
        general.assumed = general.accepted()
        return general.proves(names.SAME_PATHS)

    return problem.prover.remember(("paths agree", problem.rules.digest, problem.layout), compute)


class _Step(NamedTuple):
    """What is claimed of one level of the two layouts."""

    links: tuple[Link, ...]
    reduced: tuple[int, ...]
    in_order: bool
    cyclic: bool
    # Whether it splits the tiles of another level.
    is_inner: bool
    # Along a dimension without a link, an element of the last level must exist. For that, either the
    # tiles of the outer levels end within their shapes, or the inner levels start at 0.
    ends_within: bool
    starts_at_zero: bool
    # The sides on which that matters. A broadcast's source may hold more than its result.
    needed: tuple[int, ...]


def _tile_by_tile(
    prover: Prover, rules: RuleSet, question: Question, known: Bool, when: Bool, in_order: bool
) -> bool:
    """Where the tiles of one level go together, so do their elements, which the next level splits."""
    here, there = problems(prover, rules, question)
    pairs = list(zip(_distributing_levels(here), _distributing_levels(there), strict=True))
    # Few goals need what `accepts` says, which can make many cases.
    accepted = cache(lambda: and_(known, when, here.accepted(), there.accepted()))
    cyclic = in_order and repeats_source_tiles(rules, question)

    needed = (1,) if question.hook == "infer_broadcast" else (0, 1)

    def holds(depth: int, a: DistributionLevel, b: DistributionLevel, at_zero: bool) -> bool:
        reduced = () if a.name == "instruction" else question.reduced
        is_inner, is_outer = depth > 0, depth < len(pairs) - 1
        step = _Step(
            question.links,
            reduced,
            in_order=in_order and not is_inner,
            cyclic=cyclic,
            is_inner=is_inner,
            ends_within=is_outer and not at_zero,
            starts_at_zero=is_inner and at_zero,
            needed=needed,
        )
        if _holds_alone(prover, rules, step, a, b, known, known):
            return True
        if len(pairs) > 1 and _holds_alone(prover, rules, step, a, b, known, accepted()):
            return True
        usable = [starts(prover, rules, DYNAMIC, level).usable for pair in pairs for level in pair]
        return _holds(prover, rules, step, a, b, and_(known, *usable), accepted())

    ways = (False, True) if len(pairs) > 1 else (False,)
    return any(all(holds(depth, a, b, way) for depth, (a, b) in enumerate(pairs)) for way in ways)


def _holds(
    prover: Prover,
    rules: RuleSet,
    step: _Step,
    a: DistributionLevel,
    b: DistributionLevel,
    known: Bool,
    more: Bool,
) -> bool:
    sides = [starts(prover, rules, DYNAMIC, level) for level in (a, b)]
    defined = and_(known, *(each.usable for each in sides))
    hypotheses = dict.fromkeys((defined, and_(defined, more)))
    return defined is False or all(
        goal is not None and any(always(prover, goal.formula, goal.box, each) for each in hypotheses)
        for goal in _goals(step, *sides)
    )


def _holds_alone(
    prover: Prover,
    rules: RuleSet,
    step: _Step,
    a: DistributionLevel,
    b: DistributionLevel,
    known: Bool,
    more: Bool,
) -> bool:
    """The step, from what is known of its own sizes. Under new names, one proof serves many layouts."""
    widths = [width for link in step.links for width in link.widths]
    own = (*(size for x in (a, b) for size in (*x.layout.grid, *x.shape, *x.layout.tile)), *widths)
    every = (*own, *a.layout.sizes, *b.layout.sizes)

    def renamed() -> tuple[dict[Int, Int], Bool, Bool]:
        names: dict[Term, Int] = {x: variable(f"v{n:02}", *x.range) for n, x in enumerate(variables(*every))}
        facts = [project(each, set(variables(*own))) for each in (known, more)]
        *sizes, new_known, new_more = substitute_all([*every, *facts], names)
        return dict(zip(every, sizes)), new_known, new_more

    new, known, more = prover.remember(("renamed", own, every, known, more), renamed)
    a, b = (
        DistributionLevel(x.name, x.layout.map_sizes(new.__getitem__), tuple(new[n] for n in x.shape))
        for x in (a, b)
    )
    links = tuple(Link(x.here, x.there, (new[x.widths[0]], new[x.widths[1]])) for x in step.links)
    step = step._replace(links=links)
    sides = [(starts(prover, rules, DYNAMIC, x).signature, x.layout.kept) for x in (a, b)]
    key = ("step", step, *sides, *(new[size] for size in own), known, more)
    return prover.remember(key, partial(_holds, prover, rules, step, a, b, known, more))


def _linear(values: Sequence[Int], sizes: Sequence[Int], dims: Sequence[int]) -> Int:
    """The row-major index within these dimensions."""
    return dot([values[dim] for dim in dims], row_major([sizes[dim] for dim in dims]))


def _goals(step: _Step, a: Starts, b: Starts) -> Iterator[Goal | None]:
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
    for link in step.links:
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
    for link in step.links:
        here, there = (
            _linear(elements[s], shapes[s], dims) for s, dims in enumerate((link.here, link.there))
        )
        yield Goal(eq(here * link.widths[0], there * link.widths[1]), box, ())
        for s, group in enumerate((link.here, link.there)):
            if step.is_inner and len(group) > 1:
                # The level above has matched only the elements that lie within its tiles.
                yield Goal(all_of(within(elements[s][dim], 0, shapes[s][dim]) for dim in group), box, ())
    for s, side in enumerate(sides):
        linked = {dim for link in step.links for dim in (link.here, link.there)[s]}
        unlinked = [dim for dim in range(len(shapes[s])) if dim not in linked]
        yield Goal(all_of(within(elements[s][dim], 0, shapes[s][dim]) for dim in unlinked), box, ())
        if step.starts_at_zero and s in step.needed:
            yield Goal(all_of(eq(elements[s][dim], 0) for dim in unlinked), box, ())
        if step.ends_within and s in step.needed:
            yield Goal(all_of(le(elements[s][d] + tiles[s][d], shapes[s][d]) for d in unlinked), box, ())
        repeats = step.cyclic and s == 0
        is_single = eq if step.in_order and not repeats else le
        yield Goal(all_of(is_single(1, counts[s][dim]) for dim in unlinked), {}, ())
        if step.in_order and repeats:
            # The source's list is repeated whole, so the result's extra rounds must be the slowest.
            later = [(outer, dim) for outer in linked for dim in unlinked if outer < dim]
            yield Goal(all_of(or_(*(eq(counts[s][dim], 1) for dim in pair)) for pair in later), {}, ())
        # What a round holds of the linked dimensions does not depend on the unlinked ones.
        counters = {side.pieces[0].counters[dim] for dim in unlinked}
        if not counters.isdisjoint(variables(*(side.pieces[0].value[dim] for dim in linked))):
            yield None
    grid = b.level.grid
    for dim in step.reduced:
        yield Goal(
            or_(eq(tiles[1][dim], shapes[1][dim]), le(grid[dim] * tiles[1][dim], shapes[1][dim])), {}, ()
        )
    if step.in_order:
        # Two links that swap places leave the list as it is only if one of them has a single round.
        for p in step.links:
            for q in step.links:
                if p.here < q.here and p.there > q.there:
                    lengths = (terms.product(counts[0][dim] for dim in link.here) for link in (p, q))
                    yield Goal(or_(*(eq(length, 1) for length in lengths)), {}, ())
