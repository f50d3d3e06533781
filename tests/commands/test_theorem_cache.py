"""`prove` with a cache proves again only the theorems whose hooks have changed."""

from dataclasses import replace

import pytest

import xeprove
from tests.properties.layout.variants import edited
from xeprove import time_limits
from xeprove.commands.prove import TheoremTask
from xeprove.properties import completeness
from xeprove.smt.solver import OutOfTimeError

OVERRUN = "def splits_evenly(shape, grid, tile):\n    return all(s % g == 0 for s, g in zip(shape, grid))\n"
POINTER = "def block_pointer(memory, offsets):\n    return {}\n"


@pytest.fixture
def proving(tmp_path, monkeypatch):
    """Proves a rule file, and gives its results and the kinds of theorem that were decided afresh."""
    decided = set()
    decide = TheoremTask.__call__

    def noted(task, prover):
        decided.add(type(task.theorem).__module__.split(".")[-2])
        return decide(task, prover)

    monkeypatch.setattr(TheoremTask, "__call__", noted)

    def run(text, name="rules.py", cache=tmp_path / "cache", only=("layout", "descriptor")):
        decided.clear()
        (tmp_path / name).write_text(text)
        report = xeprove.prove(tmp_path / name, max_rank=1, only=only, cache=cache)
        return [replace(result, seconds=0) for result in report.results], set(decided)

    return run


def test_an_edit_above_a_refuted_hook_keeps_its_entry_and_moves_its_trace(proving):
    placing = "def delinearize(id, grid, order):\n    return [id // 2 % grid[0]]\n"
    before, decided = proving(POINTER.format("0") + placing)
    assert decided == {"layout", "descriptor"}
    longer = POINTER.format("(\n        4\n    )") + placing
    after, decided = proving(longer)
    assert decided == {"descriptor"}
    assert after == proving(longer, cache=None)[0]
    traces = [
        next(result.counterexample.traces for result in results if result.property == "order")
        for results in (before, after)
    ]
    assert [trace.steps[0].line for (trace,) in traces] == [4, 6]


def test_an_edit_of_a_helper_is_seen_and_a_proof_serves_another_file(proving):
    assert proving('extends = "reference"\n', only="layout")[1] == {"layout"}
    assert proving(POINTER.format("0"), "other.py", only="layout")[1] == set()
    results, decided = proving(OVERRUN, only="layout")
    assert decided == {"layout"}
    assert "refuted" in {result.verdict for result in results}
    results, _ = proving(OVERRUN, "other.py", only="layout")
    assert all("other.py" in x.counterexample.reproducers["yaml"] for x in results if x.counterexample)


def out_of_time(*_):
    raise OutOfTimeError


@pytest.mark.parametrize(
    ("group", "shortage", "found"),
    [
        ("layout", (time_limits, "COMPLETENESS", 0), "is proved to refuse no sound layout"),
        (
            "layout",
            (completeness, "refused_sound_layout", out_of_time),
            "is proved to refuse no sound layout",
        ),
        ("relations", (time_limits, "COMPLETENESS", 0), "the smallest pair found"),
    ],
)
def test_a_completeness_note_is_kept_only_if_its_search_finished(
    tmp_path, monkeypatch, group, shortage, found
):
    (tmp_path / "rules.py").write_text(edited("(g * t) % s == 0)", "g * t >= s)"))
    # The note does not depend on the theorems.
    monkeypatch.setattr("xeprove.commands.prove.prove_loaded", lambda *_: xeprove.Report())

    def note(is_short_of_time):
        with monkeypatch.context() as patch:
            if is_short_of_time:
                patch.setattr(*shortage)
            return xeprove.prove(
                tmp_path / "rules.py", max_rank=1, only=group, cache=tmp_path / "cache"
            ).notes[0]

    assert found not in note(is_short_of_time=True)
    assert found in note(is_short_of_time=False)
    assert found in note(is_short_of_time=True)
