"""Parses a rule file, and refuses whatever is outside the subset."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache

from xeprove import lang
from xeprove.results.errors import InputError, suggestion
from xeprove.results.inputs import record_input
from xeprove.rules.lang.functions import FUNCTIONS, METHODS
from xeprove.rules.lang.operators import MAX_BITS, SYMBOLS

MAX_RULE_BYTES = 2**20
MAX_DEPTH = 60

_ALLOWED = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Assert, ast.Pass, ast.If),
    *(ast.For, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom),
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Starred, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.keyword),
    *(ast.ListComp, ast.GeneratorExp, ast.comprehension),
    *(ast.expr_context, ast.boolop, ast.unaryop, ast.cmpop, ast.operator),
)
_SPELLINGS = {
    ast.While: "`while`, which may never end,",
    ast.FunctionDef: "a function inside a function",
    ast.ClassDef: "a class",
    ast.Dict: "a dict",
    ast.DictComp: "a dict",
    ast.Set: "a set",
    ast.SetComp: "a set",
    ast.JoinedStr: "an f-string",
    ast.NamedExpr: "`:=`",
    ast.ImportFrom: "`import` here",
}
_IMPORTS = {"xeprove.lang": lang.__all__, "math": ["prod"], "__future__": ["annotations"]}


@dataclass(frozen=True)
class Definition:
    """A function or a constant."""

    name: str
    file: str
    line: int
    node: ast.FunctionDef | ast.expr

    @cached_property
    def yields(self) -> bool:
        return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in self._nodes)

    @cached_property
    def calls(self) -> dict[str, int]:
        """The functions of the rule set that it calls, each with its first line."""
        return {name: line for name, line in self._first_uses(is_call=True).items() if name not in FUNCTIONS}

    @cached_property
    def reads(self) -> dict[str, int]:
        """The constants that it reads, each with its first line."""
        return self._first_uses(is_call=False)

    @cached_property
    def fields(self) -> set[str]:
        """The names that it uses as a field or as a keyword."""
        fields = {each.attr for each in self._nodes if isinstance(each, ast.Attribute)}
        return fields | {each.arg for each in self._nodes if isinstance(each, ast.keyword) and each.arg}

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [each for root in _roots(self.node) for each in ast.walk(root)]

    def _first_uses(self, is_call: bool) -> dict[str, int]:
        called = {each.func for each in self._nodes if isinstance(each, ast.Call)}
        uses: dict[str, int] = {}
        for each in free_names(self.node):
            if (each in called) == is_call:
                uses.setdefault(each.id, each.lineno)
        return uses


@dataclass(frozen=True)
class RuleFile:
    file: str
    text: str
    summary: str
    extends: tuple[str, int] | None
    definitions: dict[str, Definition]


def _parse(text: str, file: str | None, mode: str) -> ast.AST:
    with _syntax_errors(file):
        return ast.parse(text, mode=mode)


@contextmanager
def _syntax_errors(file: str | None) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        raise InputError(error.msg.split("; use sys.")[0], file, error.lineno or 1) from None
    except ValueError as error:
        raise InputError(str(error), file, 1) from None
    except (RecursionError, MemoryError):
        raise InputError(f"is nested deeper than the limit of {MAX_DEPTH}", file, 1) from None


def parse_expression(text: str) -> Definition:
    tree = _parse(text.strip(), None, "eval")
    assert isinstance(tree, ast.Expression)
    return _define("<expression>", "", tree.body)


def parse_rules(text: str, file: str, shipped: bool = False) -> RuleFile:
    """A shipped file is known to keep to the subset, and start-up is spared the check."""
    record_input(file)
    tree = _parse(text, file, "exec")
    assert isinstance(tree, ast.Module)
    definitions: dict[str, Definition] = {}
    extends = None
    for statement in tree.body:
        if not shipped:
            _check_annotations(statement, file)
        match statement:
            case ast.Expr(ast.Constant(str())):
                continue
            case ast.ImportFrom(module, names, 0) if all(
                each.name in _IMPORTS.get(module or "", ()) and not each.asname for each in names
            ):
                continue
            case ast.Assign([ast.Name("extends")], value) | ast.AnnAssign(
                ast.Name("extends"), _, ast.expr() as value
            ):
                if extends or not (isinstance(value, ast.Constant) and isinstance(value.value, str)):
                    raise InputError('write `extends` once, as in extends = "llvm22"', file, statement.lineno)
                extends = value.value, statement.lineno
                continue
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                definition = _define(name, file, value, shipped)
            case ast.FunctionDef(name):
                definition = _define(name, file, statement, shipped)
            case ast.Import() | ast.ImportFrom():
                cause = f"a rule file can import only `from xeprove.lang import {', '.join(lang.__all__)}`"
                cause += " and `from math import prod`"
                raise InputError(cause, file, statement.lineno)
            case _:
                cause = "only functions, constants and `extends` belong at the top of a rule file"
                raise InputError(cause, file, statement.lineno)
        if name in definitions or name in FUNCTIONS:
            first = f"at line {definitions[name].line}" if name in definitions else "as a built-in"
            raise InputError(f"'{name}' is already defined {first}", file, statement.lineno)
        definitions[name] = definition
    if not shipped:
        # The compiler finds what the parser lets through, such as a repeated parameter. Nothing is run.
        with _syntax_errors(file):
            compile(tree, "rules", "exec", dont_inherit=True)
    summary = (ast.get_docstring(tree) or "").partition("\n")[0]
    return RuleFile(file, text, summary, extends, definitions)


@lru_cache(maxsize=256)
def assigned_names(node: ast.AST) -> tuple[str, ...]:
    """The names that statements bind. A comprehension's own are not among them."""
    return tuple(dict.fromkeys(_assignments(node)))


def _assignments(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.ListComp | ast.GeneratorExp):
        for child in ast.iter_child_nodes(node):
            yield from _assignments(child)


@lru_cache(maxsize=4096)
def free_names(node: ast.AST) -> tuple[ast.Name, ...]:
    """Each use of a name that the function or the comprehension around it does not bind."""
    if isinstance(node, ast.Name):
        return (node,) if isinstance(node.ctx, ast.Load) else ()
    outer: list[ast.AST] = list(ast.iter_child_nodes(node))
    inner: list[ast.AST] = []
    if isinstance(node, ast.FunctionDef):
        outer, inner = [*node.args.defaults], [*node.body]
    elif isinstance(node, ast.ListComp | ast.GeneratorExp):
        first, *rest = node.generators
        outer, inner = [first.iter], [first.target, *first.ifs, *rest, node.elt]
    bound = _bound(node)
    names = [name for part in outer for name in free_names(part)]
    return (*names, *(name for part in inner for name in free_names(part) if name.id not in bound))


def _bound(node: ast.AST) -> set[str]:
    """The variables of a function or a comprehension."""
    if isinstance(node, ast.FunctionDef):
        return {*(parameter.arg for parameter in node.args.args), *assigned_names(node)}
    clauses = node.generators if isinstance(node, ast.ListComp | ast.GeneratorExp) else []
    return {name for clause in clauses for name in assigned_names(clause.target)}


def _check_annotations(statement: ast.stmt, file: str) -> None:
    """Python evaluates these, and we pass them over, so they must have no effect."""
    match statement:
        case ast.AnnAssign():
            annotations: list[ast.expr | None] = [statement.annotation]
        case ast.FunctionDef():
            annotations = [statement.returns, *(parameter.annotation for parameter in statement.args.args)]
        case _:
            return
    for part in (part for each in annotations if each for part in ast.walk(each)):
        if isinstance(part, ast.Call | ast.NamedExpr | ast.ListComp | ast.SetComp | ast.DictComp):
            raise InputError("an annotation may only name a type", file, part.lineno)


def _define(name: str, file: str, node: ast.FunctionDef | ast.expr, shipped: bool = False) -> Definition:
    definition = Definition(name, file, node.lineno, node)
    if shipped:
        return definition
    if isinstance(node, ast.FunctionDef):
        spec = node.args
        if node.decorator_list or spec.vararg or spec.kwarg or spec.kwonlyargs or spec.posonlyargs:
            raise InputError("a function takes plain parameters, and has no decorator", file, node.lineno)
    nodes = [each for root in _roots(node) for each in _checked(root, node, file, node.lineno, 0, False)]
    free = set(free_names(node))
    for each in (call.func for call in nodes if isinstance(call, ast.Call)):
        if isinstance(each, ast.Name) and each not in free:
            raise InputError(f"'{each.id}' is a variable here, so it cannot be called", file, each.lineno)
    return definition


def _roots(node: ast.FunctionDef | ast.expr) -> list[ast.AST]:
    return [*node.args.defaults, *node.body] if isinstance(node, ast.FunctionDef) else [node]


def _read_too_early(node: ast.ListComp | ast.GeneratorExp) -> str | None:
    """A variable that a clause reads before a later clause binds it."""
    unbound = _bound(node)
    for position, clause in enumerate(node.generators):
        names = [name for name in free_names(clause.iter) if position and name.id in unbound]
        unbound -= set(assigned_names(clause.target))
        if names := names + [name for test in clause.ifs for name in free_names(test) if name.id in unbound]:
            return names[0].id
    return None


def _checked(
    node: ast.AST, parent: ast.AST, file: str, line: int, depth: int, looping: bool
) -> Iterator[ast.AST]:
    line = getattr(node, "lineno", line)
    if depth > MAX_DEPTH:
        raise InputError(f"this is nested deeper than the limit of {MAX_DEPTH}", file, line)
    if cause := _objection(node, parent, looping):
        raise InputError(cause, file, line)
    if isinstance(node, ast.AnnAssign):
        # An annotation means nothing, so only the assignment is kept.
        node.annotation = ast.copy_location(ast.Constant(None), node)
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _checked(child, node, file, line, depth + 1, looping or isinstance(node, ast.For))
    if isinstance(node, ast.ListComp | ast.GeneratorExp) and (name := _read_too_early(node)):
        raise InputError(f"'{name}' is read before its `for` gives it a value", file, line)


def _objection(node: ast.AST, parent: ast.AST, looping: bool) -> str | None:
    match node:
        case ast.Div():
            return "`/` gives a float; use `//`"
        case ast.Constant(int() as value) if value.bit_length() > MAX_BITS:
            return f"this integer is past the limit of {MAX_BITS} bits"
        case ast.Constant(value) if not isinstance(value, int | str | None):
            return f"only integers are numbers here, not {value!r:.40}"
        case ast.Call(ast.Attribute(attr=method), _, keywords) if method not in METHODS or keywords:
            return f"there is no such method as '{method}'{suggestion(method, METHODS)}"
        case ast.Call(function) if not isinstance(function, ast.Name | ast.Attribute):
            return "a function is called by its name"
        case ast.Attribute(ctx=ast.Store()):
            return "a field cannot be assigned; use replace(record, field=value)"
        case ast.Attribute(attr=name) if name.startswith("_"):
            return f"there is no such field as '{name}'"
        case ast.Yield() | ast.YieldFrom() if not isinstance(parent, ast.Expr):
            return "`yield` must be a statement of its own"
        case ast.Break() | ast.Continue() if not looping:
            return "this is not inside a loop"
        case ast.For(orelse=[_, *_]):
            return "a loop cannot have an `else`"
        case ast.Compare(_, ops, others) if any(
            isinstance(op, ast.Is | ast.IsNot)
            and not (isinstance(other, ast.Constant) and other.value is None)
            for op, other in zip(ops, others)
        ):
            return "`is` compares only with None; use `==`"
        case ast.Starred() if not isinstance(parent, ast.List | ast.Tuple | ast.Call):
            return "`*` does not belong here"
        case ast.Slice() if not isinstance(parent, ast.Subscript):
            return "a list takes one index"
        case ast.keyword(arg=None) | ast.comprehension(is_async=1):
            return "this is not part of the rule language"
        case ast.AnnAssign():
            return None
    if not isinstance(node, _ALLOWED) or (isinstance(node, ast.operator) and type(node) not in SYMBOLS):
        spelling = _SPELLINGS.get(type(node), f"`{type(node).__name__.lower()}`")
        return f"{spelling} is not part of the rule language"
    return None
