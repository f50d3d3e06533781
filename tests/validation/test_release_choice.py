"""LLVM 22 and 23 drop different unit dimensions of this subview, so a verdict needs the right release."""

from tests.validation.recording import DATA
from xeprove.toolchain.opt import MlirOpt, _version

BEFORE, AFTER = (DATA / "pairs" / f"subview-of-dynamic-strides-on-22.{x}.mlir" for x in ("before", "after"))
FLAGS = ("--source-level", "subgroup", "--target-level", "subgroup", "--subgroups", 1, "--format", "json")


def test_with_no_compiler_neither_release_is_assumed(cli, compiler, tmp_path, monkeypatch):
    tool = MlirOpt(compiler(22))
    before, after = tmp_path / "before.mlir", tmp_path / "after.mlir"
    for path, source in ((before, BEFORE), (after, AFTER)):
        path.write_text(tool.run(source.read_text()).output)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("XEPROVE_MLIR_OPT", raising=False)
    (result,) = cli("validate", before, "--after", after, *FLAGS).json["results"]
    assert result["verdict"] == "unsupported" and "depend on the release" in result["message"]


def test_a_cached_compilation_does_not_follow_a_link_to_another_release(cli, compiler, tmp_path):
    def verdict(tool):
        flags = ("--pass", "expand-strided-metadata", "--mlir-opt", tool, "--cache", tmp_path / "cache")
        return cli("validate", BEFORE, *flags, "--format", "json").json["results"][0]["verdict"]

    link = tmp_path / "mlir-opt"
    link.symlink_to(compiler(22))
    assert verdict(link) == "proved"
    link.unlink()
    link.symlink_to(compiler(23))
    # A new process would ask for the version again.
    _version.cache_clear()
    assert verdict(compiler(22)) == "proved"
