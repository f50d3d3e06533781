"""Puts one input to the library, and tests the properties on its answers. No rule set takes part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

from xeprove.conformance.known_levels import count_ids, count_rounds, known_dims, uneven_round
from xeprove.conformance.native import tiles
from xeprove.conformance.native.calls import (
    FUNCTIONS,
    Answer,
    Crash,
    LibraryCall,
    Unasked,
    Varying,
    answer_text,
)
from xeprove.conformance.native.forms import LAYOUT
from xeprove.conformance.native.library import Dialogue
from xeprove.properties.layout import names
from xeprove.properties.layout.explanation import Explanation
from xeprove.properties.layout.hooks import DYNAMIC, MISSING_DATA, STATIC
from xeprove.properties.layout.levels import DistributionLevel, as_written, levels, malformed
from xeprove.properties.layout.placement import Point
from xeprove.properties.relations import holdings
from xeprove.properties.relations.instances import arguments_text, claim_text
from xeprove.properties.relations.questions import Question
from xeprove.properties.relations.theorems import ORDERED
from xeprove.results.verdict import Verdict
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import Layout, Sizes, shape_text

DETERMINISTIC = "deterministic"
# The most tiles of one level that are listed, over all the ids that are asked about.
MAX_TILES = 2**16
MAX_SWEPT_TILES = 2**9

# The arguments of a question that the library's function takes, in its order.
_ARGUMENTS = {
    "compatible": ("shape",),
    "is_transpose": ("permutation",),
    "transpose_dims": ("permutation",),
    "drop_dims": ("dims",),
    "collapse_dims": ("dims",),
    "expand_dim": ("dim", "sizes"),
    "infer_transpose": ("permutation",),
    "infer_broadcast": ("shape", "source_shape"),
    "infer_reduction": ("dims",),
    "infer_shape_cast": ("shape", "source_shape"),
    "infer_bitcast": ("result_bits", "source_bits"),
}


@dataclass(frozen=True)
class Failure:
    verdict: Verdict
    explanation: Explanation
    # Where a rule is wrong: the call, and what the library answered.
    call: tuple[LibraryCall, Answer] | None = None


@dataclass
class Examination:
    question: Question
    # Whether isDistributable takes each layout of the question.
    is_accepted: bool = False
    # Whether a level has too many tiles to ask for those of every id.
    has_unlisted_tiles: bool = False
    # The calls that the hooks stand for. Those that only serve to test a property are not among them.
    answers: dict[LibraryCall, Answer] = field(default_factory=dict)
    # Each property that was tested. None means that it held.
    outcomes: dict[str, Failure | None] = field(default_factory=dict)

    def record(
        self, property: str, explanation: Explanation | None, verdict: Verdict = Verdict.REFUTED
    ) -> None:
        if self.outcomes.get(property) is None:
            self.outcomes[property] = Failure(verdict, explanation) if explanation else None

    def is_usable(self, call: LibraryCall, answer: Answer) -> bool:
        """Records whether the function came to an answer, and to the same one each time."""
        hook = self.question.hook
        defined = names.DEFINED if hook == LAYOUT else f"{hook.replace('_', '-')}-{names.DEFINED}"
        if isinstance(answer, Unasked):
            message = f"{FUNCTIONS[call.hook]} cannot be called: {answer.cause}"
            self.record(defined, Explanation(message), Verdict.UNSUPPORTED)
            return False
        is_bad = isinstance(answer, Crash | Varying)
        explanation = (
            Explanation(f"{call_text(call, self.question)} {answer_text(answer)}") if is_bad else None
        )
        # Whether such a call crashes is chance, which must not decide a verdict of its own.
        is_chance = isinstance(answer, Varying) or (is_bad and reads_unset_memory(call, self.question))
        self.record(defined, None if is_chance else explanation, Verdict.COMPILER_CRASHED)
        self.record(DETERMINISTIC, explanation if is_chance else None)
        return not is_bad


def call_text(call: LibraryCall, question: Question) -> str:
    """The function, with what it is given besides the question's layout and shape."""
    given = [str(question.other or ""), "" if question.hook == LAYOUT else arguments_text(question)]
    if call.hook == "delinearize":
        given = [f"id {call.arguments[0][0]}"]
    elif call.hook in (DYNAMIC, STATIC) and len(call.arguments[1]) == 1:
        given = [f"id {call.arguments[1][0]}"]
    return " with ".join(filter(None, [FUNCTIONS[call.hook], " and ".join(filter(None, given))]))


def reads_unset_memory(call: LibraryCall, question: Question) -> bool:
    """Upstream asserts that rounds come out even. A release build then lists tiles from unset memory.

    Its static path takes inst_data as the tile of a lane.
    """

    def is_uneven(layout: Layout, shape: Sizes) -> bool:
        tile = layout.tile if call.hook == DYNAMIC else layout.sg_data or layout.inst_data or layout.tile
        dims = zip(known(shape), known(layout.keep(layout.grid)), known(layout.keep(tile)))
        return uneven_round(dims) is not None

    sides = question.sides if call.hook == "compatible" else []
    if call.hook in (DYNAMIC, STATIC):
        sides = [(call.layouts[0], call.arguments[0])]
    return any(is_uneven(*side) for side in sides)


def relation_call(question: Question) -> LibraryCall:
    given = [question.arguments[name] for name in _ARGUMENTS[question.hook]]
    layouts = (question.layout, question.other) if question.other else (question.layout,)
    return LibraryCall(
        question.hook, layouts, tuple((each,) if isinstance(each, int) else tuple(each) for each in given)
    )


def examine(question: Question, most_tiles: int = MAX_SWEPT_TILES) -> Dialogue[Examination]:
    found = Examination(question)
    yield from _of_layout(found, most_tiles) if question.hook == LAYOUT else _of_relation(found, most_tiles)
    return found


def _accepts(layout: Layout, shape: Sizes, is_repeated: bool = False) -> LibraryCall:
    return LibraryCall("accepts", (layout,), (known(shape),), is_repeated=is_repeated)


def _coordinates(path: str, level: DistributionLevel, ids: Point, is_repeated: bool = True) -> LibraryCall:
    return LibraryCall(
        path, (level.layout,), (known(level.shape), ids), len(ids) * count_rounds(level), is_repeated
    )


def _listed(answer: Answer) -> tuple[Any, ...]:
    """A usable answer of a function that gives numbers. It has none if the function declines."""
    return answer if isinstance(answer, tuple) else ()


def _ids(level: DistributionLevel, further: int, most_tiles: int) -> Point:
    """All of them, or a few if they have too many tiles, or none if even one has."""
    count, rounds = count_ids(level), count_rounds(level)
    if count * rounds <= most_tiles:
        return tuple(dict.fromkeys([*range(count), further]))
    return tuple(sorted({0, further, count - 1})) if rounds <= 4 * most_tiles else ()


def _of_layout(found: Examination, most_tiles: int) -> Dialogue[None]:
    layout, shape, id = found.question.layout, found.question.shape, found.question.arguments["id"]
    asked = [_accepts(layout, shape, is_repeated=True)]
    if layout.slices:
        asked.append(LibraryCall("flatten", (layout,)))
    if layout.grid:
        root = replace(layout, slices=())
        bare = replace(root, sg_data=None) if layout.sg_layout else replace(root, lane_data=None)
        asked += [LibraryCall("delinearize", (root,), ((id,),)), LibraryCall(MISSING_DATA, (bare,))]
    for call, answer in zip(asked, (yield asked)):
        is_usable = found.is_usable(call, answer)
        found.answers[call] = answer.kept if call.hook == "flatten" and isinstance(answer, Layout) else answer
        if is_usable and call.hook == "flatten":
            kept = found.answers[call]
            explanation = Explanation(
                f"SliceAttr::flatten {answer_text(kept)} as the kept dimensions, not {list(layout.kept)}"
            )
            found.record(names.FLATTENING, None if kept == layout.kept else explanation)
        elif is_usable and call.hook == "delinearize":
            found.record(
                names.ORDER,
                tiles.misordered(DistributionLevel(layout.level_name, layout, shape), id, _listed(answer)),
            )
    found.is_accepted = found.answers[asked[0]] is True
    if not found.is_accepted:
        return
    whole = as_written(layout, shape)
    each_level = [
        (level, _ids(level, id, most_tiles)) for level in [*levels(layout, shape), *filter(None, [whole])]
    ]
    asked = [_coordinates(path, level, ids) for level, ids in each_level if ids for path in (DYNAMIC, STATIC)]
    given = dict(zip(asked, (yield asked)))
    found.answers |= {call: answer for call, answer in given.items() if call.layouts[0] == layout}
    found.has_unlisted_tiles = any(len(ids) < count_ids(level) for level, ids in each_level)
    is_complete = not found.has_unlisted_tiles
    for level, ids in each_level:
        calls = [_coordinates(path, level, ids) for path in (DYNAMIC, STATIC) if ids]
        unusable = [call for call in calls if not found.is_usable(call, given[call])]
        uneven = tiles.uneven_rounds(level)
        _record_at(found, level, {names.DEFINED: uneven})
        if calls and not (unusable or uneven):
            dynamic, static = (dict(zip(ids, _listed(given[call]) or [()] * len(ids))) for call in calls)
            _test_level(found, level, dynamic, static, is_level=level is not whole)
        else:
            is_complete = False
    if not is_complete:
        # What held of some levels, or of some ids, does not count for the layout.
        found.outcomes = {
            name: each for name, each in found.outcomes.items() if each or name not in names.OF_TILES
        }


def _test_level(
    found: Examination, level: DistributionLevel, dynamic: tiles.Starts, static: tiles.Starts, is_level: bool
) -> None:
    explanations = {names.SAME_PATHS: tiles.unequal_paths(level, dynamic, static)}
    if is_level:
        explanations[names.IN_BOUNDS] = tiles.out_of_bounds(level, dynamic)
    grid = {id: starts for id, starts in dynamic.items() if id < count_ids(level)}
    has_rank = all(len(start) == len(level.shape) for starts in grid.values() for start in starts)
    if is_level and has_rank and len(grid) == count_ids(level):
        explanations[names.COVERAGE] = tiles.uncovered(level, grid)
        explanations[names.NON_OVERLAP] = tiles.overlap(level, grid)
    _record_at(found, level, explanations)


def _record_at(
    found: Examination, level: DistributionLevel, explanations: Mapping[str, Explanation | None]
) -> None:
    for name, explanation in explanations.items():
        if explanation:
            explanation.values["level"] = level.name
        if explanation and level.shape != found.question.shape:
            explanation.notes.append(f"the {level.name} level works on a tile of {shape_text(level.shape)}")
        found.record(name, explanation)


def _of_relation(found: Examination, most_tiles: int) -> Dialogue[None]:
    question, name = found.question, found.question.hook.replace("_", "-")
    sides = question.sides
    accepted = yield [_accepts(*side) for side in sides]
    found.is_accepted = all(each is True for each in accepted)
    if not found.is_accepted:
        return
    work = max(_compared_elements(*side) for side in sides) if question.hook == "compatible" else 0
    if work > 8 * most_tiles:
        return
    call = replace(relation_call(question), work=work)
    if reads_unset_memory(call, question):
        return
    (answer,) = yield [call]
    found.answers[call] = answer
    if not found.is_usable(call, answer):
        return
    if question.other and answer:
        yield from _of_owners(found, question.other, most_tiles)
    elif question.other:
        found.record(name, None)
    elif isinstance(answer, Layout):
        yield from _of_transformed(found, call, answer, most_tiles)
    else:
        # The transform declines.
        found.record(f"{name}-valid", None)


def _of_transformed(found: Examination, call: LibraryCall, answer: Layout, most_tiles: int) -> Dialogue[None]:
    """The layout that a transform gives must be valid. Only then can its owners be compared."""
    question, name = found.question, found.question.hook.replace("_", "-")
    cause = malformed(answer, question.other_shape)
    is_accepted = not cause and (yield [_accepts(answer, question.other_shape)])[0] is True
    why = (
        f"is not well-formed: {cause}" if cause else f"is not accepted on {shape_text(question.other_shape)}"
    )
    # As in `prove`, the source of a reduction need only be well-formed.
    is_valid = is_accepted or (question.reduced and not cause)
    message = f"{call_text(call, question)} gives {answer}, which {why}"
    found.record(f"{name}-valid", None if is_valid else Explanation(message, {"other": str(answer)}))
    if is_accepted:
        yield from _of_owners(found, answer, most_tiles)


def _compared_elements(layout: Layout, shape: Sizes) -> int:
    """A bound on what isCompatibleWith lists."""
    level = DistributionLevel(layout.level_name, layout, shape)
    return count_ids(level) * count_rounds(level) * (1 if layout.sg_layout else prod(known(level.tile)))


def _is_nested(nest: Sequence[DistributionLevel]) -> bool:
    """Each level splits its tile evenly. The library accepts some others, which have no owners to compare."""
    return all(s == t or s % (g * t) == 0 for level in nest for s, g, t in known_dims(level))


def _of_owners(found: Examination, other: Layout, most_tiles: int) -> Dialogue[None]:
    question, name = found.question, found.question.hook.replace("_", "-")
    nests = [levels(question.layout, question.shape), levels(other, question.other_shape)]
    if question.other and question.layout.sg_layout:
        # A predicate is asked about the outermost level alone.
        nests = [nest[:1] for nest in nests]
    every = [level for nest in nests for level in nest]
    if [each.name for each in nests[0]] != [each.name for each in nests[1]]:
        found.record(name, Explanation(f"{FUNCTIONS[question.hook]} gives {other}, which has other levels"))
        return
    if not (question.layout.grid and holdings.can_be_listed(question, *every) and _is_nested(every)):
        return
    if max(prod(count_ids(level) * count_rounds(level) for level in nest) for nest in nests) > most_tiles:
        return
    lists = yield [
        _coordinates(DYNAMIC, level, tuple(range(count_ids(level))), is_repeated=False) for level in every
    ]
    if not all(isinstance(each, tuple) for each in lists):
        return
    listings = list(zip(every, map(_listed, lists)))
    pairs = list(holdings.paired_holdings(question, listings[: len(nests[0])], listings[len(nests[0]) :]))
    violations = {
        name: next(
            ((where, violation) for where, *pair in pairs if (violation := holdings.misplaced(*pair))), None
        )
    }
    if question.hook in ORDERED and question.layout.sg_layout:
        violation = holdings.out_of_order(*pairs[0][1:], cyclic=question.hook == "infer_broadcast")
        violations[f"{name}-tile-order"] = ("", violation) if violation else None
    for property, placed in violations.items():
        explanation = placed and Explanation(placed[0] + placed[1].message, placed[1].values)
        if not explanation and property == name and (twice := holdings.counted_twice(pairs[0][2])):
            explanation = Explanation(twice[1], {"dim": twice[0]})
        if explanation:
            explanation.values["other"] = str(other)
            explanation.notes.append(
                claim_text(question, other).replace(question.hook, FUNCTIONS[question.hook], 1)
            )
        found.record(property, explanation)
