"""Every form that a layout of some rank can take, with its sizes unknown."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import permutations

from xeprove.properties.layout import hooks
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover
from xeprove.smt.terms import variable
from xeprove.xegpu.layout import Layout, Sizes

Chain = tuple[tuple[int, ...], ...]

# The combinations of levels, simplest first.
LEVELS = (
    ("subgroup",),
    ("lane",),
    ("instruction",),
    ("subgroup", "instruction"),
    ("subgroup", "lane"),
    ("instruction", "lane"),
    ("subgroup", "instruction", "lane"),
)
SLICES = "every nesting of slices, with at most one that has no dims"


def unknown_sizes(letter: str, dims: Sequence[int]) -> Sizes:
    return _unknown_sizes(letter, tuple(dims))


@cache
def _unknown_sizes(letter: str, dims: tuple[int, ...]) -> Sizes:
    return tuple(variable(f"{letter}{dim}", 1) for dim in dims)


def unknown_layout(
    rank: int, levels: Sequence[str], order: Sequence[int], slices: Chain = (), tag: str = ""
) -> Layout:
    def field(letter: str, level: str) -> Sizes | None:
        return unknown_sizes(letter + tag, range(rank)) if level in levels else None

    return Layout(
        field("L", "subgroup"),
        field("D", "subgroup"),
        field("I", "instruction"),
        field("l", "lane"),
        field("d", "lane"),
        None if list(order) == sorted(order, reverse=True) else tuple(order),
        slices,
    )


def spellings(layout: Layout, written_default: bool) -> Iterator[Layout]:
    """The layout and, for hooks that can tell them apart, the same with its default order written out."""
    yield layout
    if written_default and layout.order is None:
        yield replace(layout, order=layout.effective_order)


def orders(rank: int) -> list[tuple[int, ...]]:
    """The default first."""
    return list(permutations(reversed(range(rank))))


@cache
def chains(rank: int) -> list[Chain]:
    """Each way to slice a layout, dims in any order. The simplest come first."""

    def extend(left: int, may_be_empty: bool) -> Iterator[Chain]:
        yield ()
        for size in range(0 if may_be_empty else 1, left + 1):
            for dims in permutations(range(left), size):
                for rest in extend(left - size, may_be_empty and size > 0):
                    yield dims, *rest

    def complexity(chain: Chain) -> tuple[bool, bool, int, int]:
        sliced = sum(map(len, chain))
        return sliced == rank, () in chain, len(chain), sliced

    return sorted(extend(rank, True), key=complexity)


def distinct_chains(
    prover: Prover,
    rank: int,
    hook_names: Sequence[str],
    *rule_sets: RuleSet,
    relation_hooks: Sequence[str] = (),
) -> list[Chain]:
    """One chain from each class that these hooks cannot tell apart.

    That goes for the `relation_hooks` too, as long as the caller sees none of them compare whole records.
    """

    def compute() -> list[Chain]:
        uses = {
            use
            for rules in rule_sets
            for use in (
                *_uses_of_slices(rules, hook_names, False),
                *_uses_of_slices(rules, relation_hooks, True),
            )
        }
        if "other" in uses:
            return chains(rank)
        classes: dict[object, Chain] = {}
        for chain in chains(rank):
            layout = Layout(inst_data=(1,) * rank, slices=chain)
            flattened = tuple(hooks.flatten(rules, layout).paths for rules in rule_sets)
            classes.setdefault((layout.kept, repr(flattened), "test" in uses and bool(chain)), chain)
        return list(classes.values())

    key = ("chains", rank, tuple(hook_names), tuple(relation_hooks), *(each.digest for each in rule_sets))
    return prover.remember(key, compute)


def distinct_layouts(
    prover: Prover, rank: int, levels: Sequence[str], *rule_sets: RuleSet
) -> Iterator[Layout]:
    """One layout of each form that the layout hooks can tell apart."""
    written = any(hooks.sees_written_order(each, *hooks.LAYOUT_HOOKS) for each in rule_sets)
    for chain in distinct_chains(prover, rank, hooks.LAYOUT_HOOKS, *rule_sets):
        for order in orders(rank):
            yield from spellings(unknown_layout(rank, levels, order, chain), written)


def _uses_of_slices(rules: RuleSet, hook_names: Sequence[str], is_watched: bool) -> Iterator[str]:
    """How the rules look at `slices`: "flatten" as in flatten(x.rank, x.slices), "test" or "other"."""
    for definition in rules.reachable(*hook_names):
        parents = {child: node for node in ast.walk(definition.node) for child in ast.iter_child_nodes(node)}
        for node, parent in parents.items():
            if isinstance(node, ast.Name) and node.id == "replace":
                # A second layout could be compared with the first, or put its slices under another rank.
                changed = {each.arg for each in parent.keywords} if isinstance(parent, ast.Call) else {"rank"}
                if not is_watched or ("rank" in changed and "slices" not in changed):
                    yield "other"
            if isinstance(node, ast.Attribute) and node.attr == "slices":
                match parent:
                    case ast.Call(ast.Name("flatten"), [ast.Attribute(owner, "rank"), _], []) if ast.dump(
                        owner
                    ) == ast.dump(node.value):
                        yield "flatten"
                    case _:
                        yield "test" if _is_tested(node, parents) else "other"


def _is_tested(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    """Only the truth of this value matters."""
    match parents.get(node):
        case ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("bool")):
            return True
        case ast.If(test) | ast.IfExp(test) | ast.Assert(test):
            return test is node
        case ast.BoolOp() as parent:
            return _is_tested(parent, parents)
    return False
