"""Stands in for mlir-opt, with what version 22.1.8 printed for the same input.

After changing a kernel or a test, run the tests once with XEPROVE_RECORD=1 to add what is missing.
Delete the file first to drop what is no longer used.
"""

import gzip
import json
import os
from functools import cache
from pathlib import Path

from xeprove.toolchain.opt import MlirOpt, Outcome, Status

DATA = Path(__file__).parent / "data"
RECORDING = DATA / "recorded.json.gz"


@cache
def recorded():
    """The outcome for each (text, passes)."""
    entries = json.loads(gzip.decompress(RECORDING.read_bytes())) if RECORDING.exists() else []
    return {
        (text, tuple(passes)): Outcome(Status(status), output, "", cause, line)
        for text, passes, status, output, cause, line in entries
    }


def _save():
    entries = [[*key, o.status.value, o.output, o.cause, o.line] for key, o in sorted(recorded().items())]
    RECORDING.write_bytes(gzip.compress(json.dumps(entries).encode(), mtime=0))


class Recorded(MlirOpt):
    version = "22.1.8"

    def run_many(self, texts, passes=(), generic=True):
        keys = [(text, tuple(passes)) for text in texts]
        if missing := [key for key in keys if key not in recorded()]:
            assert os.environ.get("XEPROVE_RECORD"), f"not recorded; see {__file__}"
            recorded().update({key: MlirOpt("mlir-opt-22").run(*key) for key in missing})
            _save()
        return [recorded()[key] for key in keys]


TOOL = Recorded("recorded")
