"""Sets the prover's verdicts beside the oracle's."""

from itertools import product
from random import Random

from tests.properties.layout import oracle
from xeprove.commands.prove import prove
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.results.verdict import Verdict
from xeprove.runner.settings import Settings
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.syntax import parse_layout


def as_layout(layout):
    sizes = {name: tuple(layout[name]) for name in oracle.FIELDS if name in layout}
    return Layout(**sizes, order=tuple(layout["order"]), slices=tuple(map(tuple, layout["slices"])))


def as_dict(text):
    layout = parse_layout(text)
    sizes = {name: list(getattr(layout, name)) for name in oracle.FIELDS if getattr(layout, name)}
    return {**sizes, "order": list(layout.effective_order), "slices": layout.slices}


def checked(rules, prover, layout, shape, exclusive=False):
    """Each verdict as True, False, or its message when it is neither."""
    findings = LayoutSubject(as_layout(layout), tuple(shape), exclusive).decide(rules, prover)
    return {
        f.property: {Verdict.PROVED: True, Verdict.REFUTED: False}.get(f.verdict, f.message) for f in findings
    }


def samples(max_rank, count=120):
    for grid, tile, extent in product(range(1, 5), range(1, 5), range(1, 13)):
        for level in ("sg", "lane"):
            yield {f"{level}_layout": [grid], f"{level}_data": [tile], "order": [0], "slices": []}, [extent]
    random = Random(0)
    for _ in range(count):
        yield oracle.random_layout(random, max_rank, sound=0.85)


def disagreements(path, text, max_rank, timeout=20):
    """What `prove` gets wrong about a rule file, and its verdicts. None if CPython cannot run the file."""
    rules = oracle.run_rules(text)
    lost = set()
    try:
        for layout, shape in samples(max_rank):
            if oracle.accepted(rules, layout, shape):
                lost |= {name for name, holds in oracle.verdicts(rules, layout, shape).items() if not holds}
    except (IndexError, TypeError, NameError):
        return None
    path.write_text(text)
    report = prove(str(path), max_rank, ["layout"], Settings(timeout=timeout))
    results = {result.property: result for result in report.results}
    wrong = [f"error: {error}" for error in report.errors]
    for name, result in results.items():
        if name in lost and result.verdict is not Verdict.REFUTED:
            wrong.append(f"{'FALSE PROOF' if result.verdict is Verdict.PROVED else 'missed'}: {name}")
        example = result.counterexample
        if example and max(example.values["shape"], default=1) <= 4096:
            layout, shape = as_dict(example.values["layout"]), example.values["shape"]
            if not oracle.accepted(rules, layout, shape) or oracle.verdicts(rules, layout, shape).get(
                name, True
            ):
                wrong.append(f"FALSE ALARM: {name} on {example.subject}")
    return wrong, {name: result.verdict for name, result in results.items()}
