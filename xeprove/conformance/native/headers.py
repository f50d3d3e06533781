"""Finds the headers that an mlir-opt was built with: beside an installation, or through a build tree."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt

_CONFIGURATION = "llvm/Config/llvm-config.h"
# One header from each of the four folders of a build tree, and the one that came with LLVM 23.
_NEEDED = (
    _CONFIGURATION,
    "llvm/ADT/SmallVector.h",
    "mlir/Tools/Plugins/PassPlugin.h",
    "mlir/Dialect/XeGPU/IR/XeGPUAttrs.h.inc",
    "mlir/Dialect/XeGPU/Transforms/XeGPULayoutImpl.h",
)
_MAX_SCRIPTS = 8
_ADVICE = (
    "--native needs the headers of LLVM and MLIR: install them (`tools/get-mlir --headers DIR 23` "
    "in the repository of xeprove, or the packages llvm-23-dev and libmlir-23-dev), or name their folders "
    "with --include"
)


def include_folders(tool: MlirOpt, given: Sequence[str] = ()) -> list[Path]:
    """The folders that the user named, and then those that lie beside the program."""
    named = [Path(each).expanduser().absolute() for each in given]
    for folder, name in zip(named, given):
        if not folder.is_dir():
            raise InputError("is not a folder, which --include needs", name)
    folders = [*named, *(each for each in _beside(_program(Path(tool.path))) if each.is_dir())]
    places = {name: [each / name for each in folders if (each / name).is_file()] for name in _NEEDED}
    for name, found in places.items():
        if not found:
            raise InputError(f"{name} was not found for {tool.path}; {_ADVICE}")
    version = re.search(r'define LLVM_VERSION_STRING "(.*)"', _text(places[_CONFIGURATION][0]))
    if version and version[1] != tool.version:
        raise InputError(
            f"is a header of LLVM {version[1]}, but {tool.path} is {tool.version}; "
            "name its own headers with --include",
            str(places[_CONFIGURATION][0]),
        )
    return folders


def older_include_folders(older: MlirOpt, newer: MlirOpt, given: Sequence[str]) -> list[Path]:
    """Its own headers if they lie beside it. A copy of the program alone is served by the newer one's."""
    try:
        return include_folders(older)
    except InputError:
        if older.version != newer.version:
            raise
        return include_folders(newer, given)


def _text(path: Path, limit: int = 2**22) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(limit))
    except OSError:
        return ""


def _program(path: Path, depth: int = 0) -> Path:
    """The program itself, where `path` is a link to it, or a script that names it."""
    head = _text(path, 8192)
    words = re.findall(r"""'([^'\n]*)'|"([^"\n]*)"|([^\s"';]+)""", head) if head.startswith("#!") else []
    named = (
        shutil.which(word) for word in map("".join, words) if os.path.basename(word).startswith("mlir-opt")
    )
    inner = [each for each in named if each and not path.samefile(each)]
    return _program(Path(inner[-1]), depth + 1) if inner and depth < _MAX_SCRIPTS else path.resolve()


def _beside(program: Path) -> Iterator[Path]:
    prefix = program.parent.parent
    yield prefix / "include"
    yield prefix / "tools/mlir/include"
    settings = _text(prefix / "CMakeCache.txt")
    for source in re.findall(r"^(?:LLVM|MLIR)_SOURCE_DIR:\w+=(.+)$", settings, re.MULTILINE):
        yield Path(source, "include")
