"""Writes a term as a Python expression, for people to read."""

from collections.abc import Mapping

from xeprove.smt.rewrite import subterms
from xeprove.smt.terms import Int, Term

_INFIX = {"div": "//", "mod": "%", "bitand": "&", "bitor": "|", "bitxor": "^", "all": "and", "any": "or"}


def show(root: Int, names: Mapping[Term, str] | None = None) -> str:
    texts: dict[Term, str] = {}

    def text(value: Int) -> str:
        return texts[value] if isinstance(value, Term) else str(value)

    def operand(value: Int) -> str:
        return f"({text(value)})" if " " in text(value) else text(value)

    for term in subterms(root):
        if term.op == "var":
            written = (names or {}).get(term, repr(term))
        elif term.op == "poly":
            ordered = sorted(term.data, key=lambda pair: (pair[1] < 0, not pair[0], -abs(pair[1])))
            parts = [
                (
                    c,
                    " * ".join(
                        [*([str(abs(c))] if abs(c) != 1 or not atoms else []), *sorted(map(operand, atoms))]
                    ),
                )
                for atoms, c in ordered
            ]
            written = (
                "".join(f" {'-' if c < 0 else '+'} {part}" for c, part in parts).removeprefix(" + ").strip()
            )
        elif term.op in _INFIX:
            written = f" {_INFIX[term.op]} ".join(map(operand, term.args))
        elif term.op == "ite":
            condition, then, otherwise = map(operand, term.args)
            written = f"{then} if {condition} else {otherwise}"
        elif term.op == "not":
            written = f"not {operand(term.args[0])}"
        elif term.op == "apply":
            written = f"{term.data[0]}({', '.join(map(text, term.args))})"
        else:
            written = f"{text(term.args[0])} {'>=' if term.op == 'nonneg' else '=='} 0"
        texts[term] = written
    return text(root)
