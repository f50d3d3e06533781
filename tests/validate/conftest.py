import pytest

from tests.validate.recording import TOOL
from xeprove.mlir import opt


@pytest.fixture
def recorded(monkeypatch):
    """Commands use the recorded compiler."""
    monkeypatch.setattr(opt, "find", lambda path=None, timeout=None: TOOL)
