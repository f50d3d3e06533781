"""--scheduler, on a cluster of this machine that listens on loopback alone."""

import json
import os
import socket

import pytest

from tests.runner.tasks import Echo, Fail, Identify
from xeprove import time_limits
from xeprove.results.errors import InputError, InternalError
from xeprove.runner import cluster
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers

distributed = pytest.importorskip("distributed")

SPEC = """checks:
  - {shape: [12], layout: {sg_layout: [3], sg_data: [8]}}
  - {shape: 32x32, layout: {sg_layout: [2, 2], sg_data: [16, 8]}}
  - {params: [n], shape: [8, 16 * n], layout: {lane_layout: [1, 16], lane_data: [1, 1]}}
"""


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"allowed_failures": 0, "dashboard": False},
    )


@pytest.fixture(scope="module")
def address():
    with local_cluster(1) as running:
        yield running.scheduler_address


def test_tasks_run_there_and_return_in_order(address):
    with Workers(Settings(scheduler=address)) as workers:
        assert list(workers.run([Echo(n) for n in range(200)], "")) == list(range(200))
        ((pid, _, _),) = set(workers.run([Identify()] * 4, ""))
    assert pid != os.getpid()


def test_one_job_two_jobs_and_a_cluster_agree(address, cli, tmp_path):
    (spec := tmp_path / "spec.yaml").write_text(SPEC)

    def results(*options):
        run = cli("check", spec, "--format", "json", *options)
        assert run.code == 1
        return [each | {"seconds": 0} for each in json.loads(run.out)["results"]]

    assert results() == results("--jobs", 2) == results("--scheduler", address)


def test_a_worker_with_other_code_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "engine_key", lambda: "another release")
    with pytest.raises(InputError, match="other versions"), Workers(Settings(scheduler=address)) as workers:
        list(workers.run([Echo(1)], ""))


def test_a_killed_worker_is_no_proof(address):
    with pytest.raises(InternalError, match="was killed"), Workers(Settings(scheduler=address)) as workers:
        list(workers.run([Fail("killed")], ""))


def test_a_cluster_without_workers_is_not_waited_on_for_ever(monkeypatch):
    monkeypatch.setattr(time_limits, "CLUSTER_WITHOUT_WORKERS", 0.5)
    with (
        local_cluster(0) as empty,
        pytest.raises(InputError, match="no workers"),
        Workers(Settings(scheduler=empty.scheduler_address)) as workers,
    ):
        list(workers.run([Echo(1)], ""))


def test_an_address_where_nothing_answers(monkeypatch):
    monkeypatch.setattr(time_limits, "CLUSTER_CONNECTION", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings = Settings(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="no Dask scheduler answers"), Workers(settings) as workers:
            list(workers.run([Echo(1)], ""))
