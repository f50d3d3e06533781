import pytest

from tests.validation.recording import TOOL
from xeprove.toolchain import opt


@pytest.fixture
def recorded(monkeypatch):
    """Commands use the recorded compiler."""
    monkeypatch.setattr(opt, "find", lambda path=None, timeout=None: TOOL)
