import multiprocessing
import os
import pickle
import threading

import pytest

from tests.runner.tasks import Compile, Echo, Fail, Identify, eventually, hanging_compiler, is_running
from xeprove.results.errors import InputError, InternalError
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers

TWO = Settings(jobs=2)


@pytest.fixture(autouse=True)
def no_stray_process():
    yield
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("count", [0, 1, 2, 5000])
@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_the_order_of_the_tasks(jobs, count):
    tasks = [Echo(n, delay=0.05 * (n == 0)) for n in range(count)]
    with Workers(Settings(jobs=jobs)) as workers:
        assert list(workers.run(tasks, "")) == list(range(count))


def test_processes_last_for_the_run_each_with_one_prover_and_one_copy_of_the_rules():
    tasks = [Identify(load_rules("llvm22"))] * 20
    with Workers(TWO) as workers:
        seen = {each for _ in range(3) for each in workers.run(tasks, "")}
    assert len(seen) == len({pid for pid, _, _ in seen}) == 2
    assert os.getpid() not in {pid for pid, _, _ in seen}


def test_a_rule_set_survives_pickling():
    rules = load_rules("llvm23-dev")
    copy = pickle.loads(pickle.dumps(rules))
    assert (copy.name, copy.digest, copy.place("accepts")) == (
        rules.name,
        rules.digest,
        rules.place("accepts"),
    )


def test_workers_start_while_another_thread_runs():
    stop = threading.Event()
    thread = threading.Thread(target=stop.wait)
    thread.start()
    try:
        with Workers(TWO) as workers:
            assert list(workers.run([Echo(1), Echo(2)], "")) == [1, 2]
    finally:
        stop.set()
        thread.join()


def test_a_run_may_be_left_unfinished_or_interleaved_with_another():
    with Workers(TWO) as workers:
        outer = workers.run([Echo(n) for n in range(100)], "")
        assert next(outer) == 0
        assert list(workers.run([Echo("a"), Echo("b")], "")) == ["a", "b"]
        assert next(outer) == 1
        outer.close()
        assert list(workers.run([Echo("c"), Echo("d")], "")) == ["c", "d"]


def test_leaving_early_ends_a_busy_worker_and_its_compiler(tmp_path):
    tool, started = hanging_compiler(tmp_path)
    with Workers(TWO) as workers:
        assert next(workers.run([Echo("first"), Compile(tool)], "")) == "first"
        eventually(lambda: started.exists() and started.read_text())
    assert not is_running(int(started.read_text()))


@pytest.mark.parametrize(
    ("how", "kind", "message"),
    [
        ("input", InputError, "a.yaml:3: unusable"),
        ("bug", InternalError, "KeyError: 'a bug'"),
        ("killed", InternalError, "a worker process was killed"),
    ],
)
def test_a_task_that_fails_stops_the_run(how, kind, message):
    with pytest.raises(kind, match=message), Workers(TWO) as workers:
        list(workers.run([Echo(1), Fail(how), Echo(2)], ""))


def test_progress_counts_up_to_the_total():
    calls = []
    with Workers(Settings(progress=lambda *call: calls.append(call))) as workers:
        list(workers.run([Echo(1), Echo(2)], "label"))
    assert calls == [("label", 0, 2), ("label", 1, 2), ("label", 2, 2)]
