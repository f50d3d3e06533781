"""Builds `plugin.cpp` against a compiler's headers, and keeps it until one of them changes.

It is kept in the user's own cache and not under `--cache`, since others may write there and it is code.
"""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from xeprove import time_limits
from xeprove.results.errors import InputError
from xeprove.toolchain.process import Ending, execute

_FLAGS = ("-std=c++17", "-fno-rtti", "-fno-exceptions", "-w", "-shared", "-fPIC")


def built_plugin(folders: Sequence[Path], before_building: Callable[[], None] = lambda: None) -> Path:
    source = (files(__package__) / "plugin.cpp").read_text("utf-8")
    includes = [word for folder in folders for word in ("-isystem", str(folder))]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    home = cache / "xeprove" / f"plugin-{_digest(source, _FLAGS, includes, os.environ.get('CXX'))}"
    try:
        if (known := _named_after_headers(home)).is_file():
            return known
        before_building()
        home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=home) as draft:
            _compile(source, includes, Path(draft))
            plugin = home / _named_after_headers(Path(draft)).name
            Path(draft, "plugin.so").replace(plugin)
            Path(draft, "headers").replace(home / "headers")
        for stale in set(home.glob("*.so")) - {plugin}:
            stale.unlink(missing_ok=True)
        return plugin
    except OSError as error:
        cause = f"the plugin cannot be written here: {error.strerror}; XDG_CACHE_HOME names another place"
        raise InputError(cause, str(home)) from None


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def _named_after_headers(folder: Path) -> Path:
    """The plugin's name holds the size and date of every header that the last build read."""
    listing = folder / "headers"
    words = re.findall(r"(?:\\ |\S)+", os.fsdecode(listing.read_bytes())) if listing.exists() else []
    states = [os.stat(path) for word in words if os.path.isfile(path := word.replace("\\ ", " "))]
    return folder / f"{_digest([(each.st_size, each.st_mtime_ns) for each in states])}.so"


def _compile(source: str, includes: Sequence[str], folder: Path) -> None:
    compiler = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    if not shutil.which(compiler[0]):
        raise InputError(
            f"--native needs a C++ compiler, and '{compiler[0]}' was not found; "
            "install g++ or clang++, or name one with CXX"
        )
    outputs = ["-MD", "-MT", "plugin", "-MF", str(folder / "headers"), "-o", str(folder / "plugin.so")]
    finished = execute(
        [*compiler, *_FLAGS, *includes, *outputs, "-x", "c++", "-"], source, time_limits.PLUGIN_BUILD
    )
    if finished.ending is not Ending.EXITED or finished.code:
        said = [line for line in finished.errors.splitlines() if "error" in line.lower()]
        cause = said[0][:500] if said else "it was stopped before it finished"
        raise InputError(f"{compiler[0]} could not build the plugin for --native: {cause}")
