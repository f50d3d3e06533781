"""The package works once installed, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_its_main_job(tmp_path, source, require_tool):
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(ROOT / "xeprove", copy / "xeprove", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    pip = (sys.executable, "-m", "pip")
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = (
            require_tool("git"),
            "-C",
            copy,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        )
        for arguments in (["init"], ["add", "."], ["commit", "-m", "copy"]):
            run(*git, *arguments)
        package = f"git+{copy.as_uri()}"
    run(*pip, "install", "--no-deps", "--target", site, package)
    shutil.rmtree(copy)

    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert str(site) in run(sys.executable, "-c", "import xeprove; print(xeprove.__file__)", **options).stdout
    specs = (ROOT / "specs" / "layout.yaml", ROOT / "specs" / "scatter.yaml")
    assert (
        "PASSED"
        in run(site / "bin" / "xeprove", "check", *specs, "--report", "html=page.html", **options).stdout
    )
    assert "<svg" in (tmp_path / "page.html").read_text()
    assert "def accepts" in run(site / "bin" / "xeprove", "rules", "llvm23-dev", **options).stdout
    if source == "wheel" and (tool := shutil.which("mlir-opt-23")) and shutil.which("c++"):
        (tmp_path / "spec.yaml").write_text("shape: 8\nlayout: {sg_layout: 2, sg_data: 2}\n")
        native = ("conform", "spec.yaml", "--native", "--mlir-opt", tool)
        assert "PASSED" in run(site / "bin" / "xeprove", *native, **options).stdout
