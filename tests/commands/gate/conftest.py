from pathlib import Path

import pytest

SPEC = """checks:
  - name: sound
    shape: 32x32
    layout: {sg_layout: [2, 2], sg_data: [16, 8]}
  - name: overrun
    shape: [12]
    layout: {sg_layout: [3], sg_data: [8]}
"""


class Project:
    """A scratch project, which is the working directory."""

    def __init__(self, cli):
        self.cli = cli
        self.baseline = Path("ci/baseline.json")
        self.write("specs/a.yaml", SPEC)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = Path(name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def gate(self, *options, paths=("specs",)):
        return self.cli(
            "gate", *paths, "--baseline", self.baseline, "--only", "layout", "--max-rank", 1, *options
        )

    def record(self, *options, **paths):
        run = self.gate("--update", *options, **paths)
        assert run.code == 0, run.out + run.err
        return run


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project(cli)
