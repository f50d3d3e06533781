import os
from pathlib import Path

import pytest

from xeprove.runner.files import SPECS, find_files

SOUND = "shape: 16\nlayout: {sg_layout: 2, sg_data: 8}\n"


@pytest.fixture(autouse=True)
def specs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("specs/real").mkdir(parents=True)
    Path("specs/real/a.yaml").write_text(SOUND)


def test_a_failing_spec_in_a_linked_folder_fails_the_run(cli):
    Path("elsewhere").mkdir()
    Path("elsewhere/b.yaml").write_text(SOUND.replace("16", "12"))
    Path("specs/linked").symlink_to("../elsewhere")
    run = cli("check", "specs")
    assert run.code == 1
    assert "specs/linked/b.yaml" in run.out


def test_a_folder_is_visited_once_and_under_its_own_name():
    Path("specs/alias").symlink_to("real")
    Path("specs/real/circle").symlink_to("..")
    assert find_files(["specs"], SPECS) == (["specs/real/a.yaml"], [])


def test_a_folder_that_cannot_be_read_is_an_error(monkeypatch):
    # File modes do not bind root, who runs the tests in many containers.
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    Path("specs/locked").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    assert list(map(str, find_files(["specs"], SPECS)[1])) == [
        "specs/locked: cannot be read: Permission denied"
    ]


def test_a_named_pipe_in_a_folder_is_an_error_and_not_a_hang():
    os.mkfifo("specs/pipe.yaml")
    files, errors = find_files(["specs"], SPECS)
    assert (files, list(map(str, errors))) == (
        ["specs/real/a.yaml"],
        ["specs/pipe.yaml: is not a regular file"],
    )
