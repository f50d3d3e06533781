"""The manual's examples run, and print what it says they do."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import xeprove
from xeprove.rules.loader import hooks
from xeprove.toolchain import opt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REPORT_PAGES = [ROOT / "reports/README.md", ROOT / "reports/findings.md"]

# A block whose introduction ends in "`name`:" is that file.
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def blocks(page, language):
    return [body for _, kind, body in BLOCK.findall((ROOT / page).read_text()) if kind == language]


@pytest.mark.parametrize(
    ("page", "major"),
    [
        ("README.md", 22),
        ("README.md", 23),
        ("README.md", 24),
        ("docs/tutorial.md", 22),
        ("docs/rules.md", 22),
    ],
)
def test_commands_print_what_the_page_shows(cli, page, major, compiler, tmp_path, monkeypatch):
    """With that release alone on PATH."""
    for folder in ("reports", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    for name, kind, body in BLOCK.findall((ROOT / page).read_text()):
        if name:
            Path(name).write_text(body)
        for example in re.split(r"^\$ xeprove ", body, flags=re.MULTILINE)[1:] if kind == "console" else []:
            command, _, shown = example.partition("\n")
            if ".mlir" in command and not Path(f"mlir-opt-{major}").exists():
                Path(f"mlir-opt-{major}").symlink_to(compiler(major))
                monkeypatch.setenv("PATH", str(tmp_path))
                monkeypatch.delenv(opt.VARIABLE, raising=False)
            run = cli(*shlex.split(command))
            pattern = "".join(
                "(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines()
            )
            assert run.code in (0, 1), run.err
            assert re.fullmatch(pattern, run.out), run.out


def test_the_first_commands_of_the_readme(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    setup, tests = blocks("README.md", "sh")
    assert cli(*setup.rpartition("bin/xeprove ")[2].split()).code == 0
    assert tests.strip() in (ROOT / ".ci" / "run").read_text()


def test_the_examples_of_the_references(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (tmp_path / "spec.yaml").write_text(blocks("docs/check.md", "yaml")[0])
    (tmp_path / "rules.py").write_text(blocks("docs/rules.md", "python")[0])
    assert cli("check", tmp_path / "spec.yaml").code == 0
    assert cli("prove", tmp_path / "rules.py", "--only", "layout", "--max-rank", 1).code == 0
    exec(blocks("docs/commands.md", "python")[0], {})
    assert "in-bounds [12]" in capsys.readouterr().out


def test_the_manual_names_the_whole_api():
    section = (ROOT / "docs/commands.md").read_text().partition("## Python")[2]
    assert set(xeprove.__all__) <= set(re.findall(r"`(\w+)[`(]", section))


def test_the_reference_rules_describe_every_hook(cli):
    """The manual sends its reader there, and has no list of its own."""
    described = re.findall(r'^def (\w+)\(.*\n +"""Hook\. \S', cli("rules", "reference").out, re.MULTILINE)
    assert sorted(described) == sorted(hooks())


def test_the_nightly_job_fails_only_on_what_got_worse(compiler, script, tmp_path):
    (job,) = (block for block in blocks("docs/commands.md", "sh") if "ninja" in block)
    for folder in re.findall(r"mlir/test/\S+", job):
        (tmp_path / "llvm" / folder).mkdir(parents=True)
        shutil.copy(ROOT / "reports/inputs/transpose.mlir", tmp_path / "llvm" / folder)
    for folder, end in (("good/bin", ""), ("llvm/build/bin", "# rebuilt")):
        (tmp_path / folder).mkdir(parents=True)
        script(f"{folder}/mlir-opt", f'exec {compiler(23)} "$@" {end}')
    for tool in ("git", "cmake", "ninja"):
        script(tool, "")
    script("xeprove", f'PYTHONPATH={ROOT} exec {sys.executable} -m xeprove "$@"')
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = subprocess.run(
        job, shell=True, cwd=tmp_path / "llvm", env=environment, capture_output=True, text=True
    )
    assert (run.returncode, "already failing" in run.stdout) == (0, True), run.stderr
    assert "rebuilt" in (tmp_path / "good/bin/mlir-opt").read_text()
    assert len(job.splitlines()) <= 10


@pytest.mark.parametrize("page", PAGES + REPORT_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
