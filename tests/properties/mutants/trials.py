"""Changes a sound rule file in one place, and sets the prover's verdicts beside those of brute force."""

import ast
import copy
from collections import defaultdict
from random import Random
from types import SimpleNamespace

from tests.properties.layout import oracle, variants
from tests.properties.mutants import layouts, memory, relations
from xeprove.properties.groups import load_group
from xeprove.results.errors import InputError
from xeprove.rules.loader import load_rules

# Each group's oracle, and the rank through which its mutants are proved.
GROUPS = {
    "layout": (layouts, 2),
    "relations": (relations, 2),
    "scatter": (memory.Scatter, 1),
    "descriptor": (memory.Descriptor, 2),
    "fold": (memory.Fold, 2),
}

_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod]
_COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.GtE]
_ALIKE = [
    ["b", "x", "p", "g", "t", "u", "s"],
    ["grid", "tile", "shape", "unit", "rounds", "extent", "place", "slot", "coordinate", "own", "lane"],
    ["dim", "i", "root", "source", "first", "last", "outer", "at", "added", "count", "position", "index"],
    ["a", "b"],
    ["times", "over", "source_bits", "result_bits"],
    ["kept", "gone", "sources", "dims", "roots", "order", "leading", "stretched"],
    ["width", "pitch", "base"],
    ["min", "max"],
    ["all", "any"],
]
_FIELDS = [
    ["sg_layout", "sg_data"],
    ["lane_layout", "lane_data"],
    ["sizes", "strides"],
    ["source_sizes", "source_strides"],
    ["offsets", "steps"],
    ["bits", "chunk_size"],
]


def _changes(node, names):
    """Other nodes that could stand where this one does."""
    if isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.left, op(), node.right) for op in _OPERATORS)
        yield from (node.left, node.right, ast.BinOp(node.right, node.op, node.left))
        for op, amount in ((ast.Add, 1), (ast.Sub, 1), (ast.Mult, 2), (ast.Mod, 4), (ast.FloorDiv, 2)):
            yield ast.BinOp(node, op(), ast.Constant(amount))
    elif isinstance(node, ast.Compare):
        yield from (ast.Constant(True), ast.Constant(False))
        if type(node.ops[0]) in _COMPARISONS:
            yield from (ast.Compare(node.left, [op()], node.comparators) for op in _COMPARISONS)
    elif isinstance(node, ast.BoolOp):
        yield from node.values
        yield ast.BoolOp(ast.And() if isinstance(node.op, ast.Or) else ast.Or(), node.values)
    elif isinstance(node, ast.If):
        yield ast.Pass()
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
        "if_accepted",
        "reversed",
        "inverse_of",
    ):
        yield node.args[0]
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1, 2) if node.value + step >= 0)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        others = {each for group in _ALIKE if node.id in group for each in group}
        yield from (
            ast.Name(each, ast.Load()) for each in sorted(others & (names | {"min", "max", "all", "any"}))
        )
    elif isinstance(node, ast.Attribute) and node.attr == "order":
        yield ast.parse(f"{ast.unparse(node)}[::-1]", mode="eval").body
    elif isinstance(node, ast.Attribute):
        yield from (ast.Attribute(node.value, x, ast.Load()) for xs in _FIELDS if node.attr in xs for x in xs)


def _reference(group):
    return (oracle.RULESETS / "reference" / f"{group}.py").read_text()


def _mutations_in(function):
    names = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    return [(target, change) for target in ast.walk(function) for change in _changes(target, names)]


def mutations_of(text):
    """Each way to change a rule file in a single place: its tree, a node and the node's stand-in."""
    tree = ast.parse(text)
    return [
        (tree, *each)
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        for each in _mutations_in(node)
    ]


def mutants(group, seed):
    """Distinct rule files, each with the name of the function that was changed in it."""
    others = [variants.SOUND[name] for name in ("blocked", "rotated", "mirrored-ids") if group == "layout"]
    mutations = []
    for text in (_reference(group), *others):
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        for function in functions:
            whole = ast.Module(functions if text in others else [function], [])
            mutations += [(whole, function.name, *each) for each in _mutations_in(function)]
    Random(seed).shuffle(mutations)
    seen = set()
    for tree, name, target, change in mutations:
        mutant = ast.unparse(copy.deepcopy(tree, {id(target): change}))
        if mutant != ast.unparse(tree) and mutant not in seen:
            seen.add(mutant)
            yield name, mutant


def _replace(record, **changes):
    return SimpleNamespace(**{**vars(record), **changes})


def _shares(group, changed, rules):
    """The group's theorems in parts, each with the oracle's cases that fall under it."""
    judge, rank = GROUPS[group]
    parts = defaultdict(list)
    for theorem in load_group(group).theorems(rank):
        key = tuple(
            getattr(theorem, name, None) for name in ("levels", "hook", "several_levels", "access", "view")
        )
        parts[tuple(each for each in key if each is not None)].append(theorem)
    for key, theorems in parts.items():
        if group == "relations" and changed not in (each.name for each in rules.reachable(key[0])):
            continue
        # The oracle has nothing to say of `unit-dimensions`, which ignores the guard.
        if key or group != "fold":
            yield theorems, judge.cases(rank, *key)


def compare(group, changed, text, path, prover):
    """Each verdict, and what the prover gets wrong. None if CPython raises on the file, or it is refused.

    One part of the group is proved: one in which brute force finds a bug, if there is any.
    """
    judge = GROUPS[group][0]
    path.write_text(text)
    python = oracle.run_rules(_reference(group), text, replace=_replace)
    theorems, lost = [], set()
    try:
        rules = load_rules(path)
        shares = list(_shares(group, changed, rules))
        for theorems, cases in Random(text).sample(shares, len(shares)):  # noqa: B007
            if lost := set().union(*(judge.lost(python, case) for case in cases)):
                break
    except (InputError, LookupError, TypeError, NameError, ValueError, AttributeError):
        return None

    found = defaultdict(list)
    try:
        for theorem in theorems:
            refuted = {name for name, each in found.items() if each[-1].counterexample}
            for finding in theorem.decide(rules, prover, frozenset(refuted)):
                found[finding.property].append(finding)
    except InputError:
        return None
    verdicts, wrong = {}, []
    for name in sorted(found.keys()):
        seen = {str(each.verdict) for each in found[name]}
        verdicts[name] = next(
            x for x in ("refuted", "unknown", "unsupported", "proved", "vacuous") if x in seen
        )
        if name in lost and verdicts[name] != "refuted":
            wrong.append(f"{'FALSE PROOF' if verdicts[name] in ('proved', 'vacuous') else 'missed'}: {name}")
        for example in filter(None, (each.counterexample for each in found[name])):
            case = judge.of_counterexample(example.values)
            if case is None:
                wrong.append(f"too large to list: {name}")
            elif not _confirms(judge, python, case, name):
                wrong.append(f"FALSE ALARM: {name} on {example.values}")
    return (verdicts, wrong) if verdicts else None


def _confirms(judge, python, case, name):
    try:
        return name in judge.lost(python, case)
    except (IndexError, ValueError):
        # The hook fails outright on this input, which the prover calls undefined.
        return True
