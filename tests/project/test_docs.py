"""The manual's examples run, and print what it says they do."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# A block whose introduction ends in "`name`:" is that file.
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def blocks(page, language):
    return [body for _, kind, body in BLOCK.findall((ROOT / page).read_text()) if kind == language]


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_commands_print_what_the_page_shows(cli, page, tmp_path, monkeypatch, request):
    (tmp_path / "reports").symlink_to(ROOT / "reports")
    monkeypatch.chdir(tmp_path)
    for name, kind, body in BLOCK.findall((ROOT / page).read_text()):
        if name:
            Path(name).write_text(body)
        for example in re.split(r"^\$ xeprove ", body, flags=re.MULTILINE)[1:] if kind == "console" else []:
            command, _, shown = example.partition("\n")
            if ".mlir" in command:
                request.getfixturevalue("mlir_opt")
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
    (tmp_path / "spec.yaml").write_text(blocks("docs/specs.md", "yaml")[0])
    (tmp_path / "rules.py").write_text(blocks("docs/rules.md", "python")[0])
    assert cli("check", tmp_path / "spec.yaml").code == 0
    assert cli("prove", tmp_path / "rules.py", "--only", "layout", "--max-rank", 1).code == 0
    exec(blocks("docs/commands.md", "python")[0], {})
    assert "in-bounds [12]" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
