import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import metadata

import pytest

from tests.report.samples import mixed, result
from xeprove.ir.core import Op, Type, Value
from xeprove.results.verdict import Report, Verdict
from xeprove.rules.loader import load_rules
from xeprove.runner import keys
from xeprove.runner.cache import Cache
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.smt.terms import node
from xeprove.toolchain.opt import MlirOpt

RUNS = []


@dataclass(frozen=True)
class Counted:
    input: object
    verdict: Verdict = Verdict.REFUTED

    def __call__(self, prover):
        RUNS.append(self)
        return [result(self.verdict, scope={"ranks": (1, 2), "ids": [3]})]


@pytest.fixture
def computes(tmp_path):
    """Whether a task is run, rather than recalled. Either way its findings must be the right ones."""

    def run(task, **options):
        RUNS.clear()
        with Workers(Settings(cache=tmp_path / "cache", **options)) as workers:
            (findings,) = workers.run([task], "")
        ran = bool(RUNS)
        assert findings == task(None)
        return ran

    return run


def test_a_second_run_recalls_the_same_findings(computes):
    assert [computes(Counted(1)), computes(Counted(1)), computes(Counted(2))] == [True, False, True]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (1, True),
        (1, "1"),
        ((1, (2,)), ((1,), 2)),
        (node("var", (), ("n", 0, 8)), node("var", (), ("n", 0, 9))),
        (frozenset("ab"), frozenset("a")),
        (load_rules("llvm22"), load_rules("llvm23-dev")),
    ],
    ids=["types", "text", "nesting", "ranges", "sets", "rules"],
)
def test_inputs_that_look_alike_are_told_apart(computes, first, second):
    assert [computes(Counted(each)) for each in (first, second, first, second)] == [True, True, False, False]


def test_kernels_that_differ_only_in_which_value_is_used_are_told_apart(computes):
    def kernel(used):
        values = [Value(Type("index")), Value(Type("index"))]
        return Counted((*values, Op("use", (values[used],))))

    assert [computes(kernel(used)) for used in (0, 1, 0)] == [True, True, False]


def test_an_edit_to_an_inherited_rule_file_is_a_miss(computes, tmp_path):
    (tmp_path / "top.py").write_text('extends = "base.py"\n')
    outcomes = []
    for answer in (True, True, False):
        (tmp_path / "base.py").write_text(f"def accepts(layout, shape):\n    return {answer}\n")
        outcomes.append(computes(Counted(load_rules(tmp_path / "top.py"))))
    assert outcomes == [True, False, True]


def test_a_rebuilt_compiler_is_a_miss_and_a_script_is_never_trusted(computes, tmp_path, require_tool):
    require_tool("ldd")
    program = tmp_path / "mlir-opt"
    task = Counted(MlirOpt(str(program)))
    shutil.copy(require_tool("true"), program)
    assert [computes(task), computes(task)] == [True, False]
    program.write_bytes(program.read_bytes() + b"\0")
    assert computes(task)
    program.write_text("#!/bin/sh\n")
    assert [computes(task), computes(task)] == [True, True]


def test_another_solver_or_engine_is_a_miss(monkeypatch, tmp_path):
    key = keys.engine_key.__wrapped__
    source = tmp_path / "__init__.py"
    monkeypatch.setattr(keys, "__file__", str(tmp_path / "runner" / "keys.py"))
    seen = set()
    for text, version in (("a", "1"), ("b", "1"), ("b", "2"), ("b", "2")):
        source.write_text(text)
        monkeypatch.setattr(keys, "z3_version", lambda version=version: version)
        seen.add(key())
    assert len(seen) == 3


@pytest.mark.parametrize("library", ["lark", "ml_dtypes", "numpy", "sympy", "xdsl"])
def test_another_version_of_a_library_behind_a_verdict_is_a_miss(monkeypatch, library):
    before = keys.engine_key()
    monkeypatch.setattr(keys, "version", lambda name: "0" if name == library else metadata.version(name))
    assert keys.engine_key.__wrapped__() != before


def test_what_may_go_otherwise_next_time_is_not_reused(computes):
    for task in (Counted(1, Verdict.UNKNOWN), Counted(object())):
        assert [computes(task), computes(task)] == [True, True]


def test_another_timeout_or_emitting_queries_runs_the_task_again(computes, tmp_path):
    computes(Counted(1))
    assert computes(Counted(1), timeout=5)
    assert computes(Counted(1), emit_smt=tmp_path / "smt")


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda data: data[:-9],
        lambda data: data.replace(b"refuted", b"proved"),
        lambda _: b"\xff\n[",
    ],
    ids=["empty", "cut short", "altered", "binary"],
)
def test_a_damaged_entry_is_only_a_miss(computes, tmp_path, damage):
    computes(Counted(1))
    (entry,) = tmp_path.glob("cache/*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [computes(Counted(1)), computes(Counted(1))] == [True, False]


def test_an_entry_under_another_name_is_a_miss(computes, tmp_path):
    computes(Counted(1, Verdict.PROVED))
    (proved,) = tmp_path.glob("cache/*/*")
    computes(Counted(1))
    (refuted,) = set(tmp_path.glob("cache/*/*")) - {proved}
    shutil.copy(proved, refuted)
    assert computes(Counted(1))


def test_a_cache_that_cannot_be_written_is_one_warning(tmp_path, caplog):
    (tmp_path / "file").touch()
    with Workers(Settings(cache=tmp_path / "file" / "cache")) as workers:
        assert len(list(workers.run([Counted(1), Counted(2)], ""))) == 2
    assert caplog.text.count("the cache cannot be written") == 1


def test_writers_side_by_side_never_show_a_reader_half_an_entry(tmp_path):
    report = Report((result(Verdict.REFUTED),) * 20)

    def use(_):
        cache = Cache(Settings(cache=tmp_path))
        cache.write(cache.key("same"), report)
        return cache.read(cache.key("same"))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(use, range(40))) == [report] * 40
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 1


def test_a_report_with_errors_is_not_kept(tmp_path):
    cache = Cache(Settings(cache=tmp_path))
    cache.write(cache.key("job"), replace(mixed(), results=(result(),)))
    assert cache.read(cache.key("job")) is None
