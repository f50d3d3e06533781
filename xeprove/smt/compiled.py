"""Turns terms into a Python function, for terms that are evaluated many thousands of times."""

from collections.abc import Callable, Sequence

from xeprove.smt.rewrite import subterms
from xeprove.smt.terms import Int, Term

Function = Callable[..., tuple[int, ...]]

_TEMPLATES = {
    "div": "{0} // {1} if {1} else 0",
    "mod": "{0} % {1} if {1} else {0}",
    "ite": "{1} if {0} else {2}",
    "nonneg": "{0} >= 0",
    "zero": "{0} == 0",
    "not": "not {0}",
    "bitand": "{0} & {1}",
    "bitor": "{0} | {1}",
    "bitxor": "{0} ^ {1}",
}
_CONNECTIVES = {"all": " and ", "any": " or "}


def compiled(roots: Sequence[Int], unknowns: Sequence[Term]) -> Function:
    """The values of the roots as a function of the unknowns, which must be all that they mention.

    The function's text is made of numbers, operators and generated names alone.
    """
    names = {each: f"x{n}" for n, each in enumerate(unknowns)}
    lines = [f"def function({', '.join(names.values())}):"]

    def text(value: Int) -> str:
        return names[value] if isinstance(value, Term) else f"({value!r})"

    for term in subterms(*roots):
        if term in names:
            continue
        if term.op == "poly":
            products = [" * ".join(map(text, (coefficient, *atoms))) for atoms, coefficient in term.data]
            expression = " + ".join(products) if len(products) < 100 else f"sum(({', '.join(products)}))"
        elif term.op in _CONNECTIVES:
            expression = _CONNECTIVES[term.op].join(map(text, term.args))
        else:
            expression = _TEMPLATES[term.op].format(*map(text, term.args))
        names[term] = f"x{len(names)}"
        lines.append(f" {names[term]} = {expression}")
    lines.append(f" return ({''.join(f'{text(root)}, ' for root in roots)})")
    scope: dict[str, Function] = {}
    exec("\n".join(lines), {"__builtins__": {"sum": sum}}, scope)
    return scope["function"]
