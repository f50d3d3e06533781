"""A few mutants of each group. benchmarks/rule_mutants.py runs thousands."""

from itertools import islice

import pytest

from tests.properties.mutants import trials
from xeprove.smt.solver import Prover


@pytest.mark.parametrize("group", trials.GROUPS)
def test_verdicts_agree_with_brute_force(tmp_path, group):
    prover = Prover()
    outcomes = (
        trials.compare(group, *each, tmp_path / "rules.py", prover) for each in trials.mutants(group, 1)
    )
    compared = list(islice(filter(None, outcomes), 5))
    assert [each for _, wrong in compared for each in wrong if not each.startswith("too large")] == []
    assert {"proved", "refuted"} <= {verdict for verdicts, _ in compared for verdict in verdicts.values()}
