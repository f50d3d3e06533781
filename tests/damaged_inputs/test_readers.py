import pytest

from tests.damaged_inputs.inputs import READERS, survive


@pytest.mark.parametrize("reader", READERS)
def test_damaged_input_is_read_or_refused(reader):
    assert survive(reader, 1500) < 1500
