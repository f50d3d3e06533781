"""Each pair in `data/pairs` is a program before and after a change. The verdicts are model-labelled.

The first file says which verdict is right, with which release and flags, and any assumption that a proof
must print.
"""

import re

import pytest

from tests.validation.recording import DATA

ALLOWED = {
    "proved": {"proved"},
    "refuted": {"refuted"},
    "not-proved": {"refuted", "unknown", "unsupported"},
    "not-refuted": {"proved", "unknown", "unsupported", "vacuous"},
}
PAIRS = sorted((DATA / "pairs").glob("*.before.mlir"))


@pytest.mark.parametrize("before", PAIRS, ids=lambda path: path.name.partition(".")[0])
def test_a_pair_gets_its_verdict(before, cli, compiler):
    header = dict(re.findall(r"^// ([A-Z]+): (.*)", before.read_text(), re.MULTILINE))
    _, major, *flags = header["WITH"].split()
    after = before.with_name(before.name.replace(".before", ".after"))
    flags += ["--mlir-opt", compiler(int(major)), "--timeout", "600", "--format", "json"]
    run = cli("validate", before, "--after", after, *flags)
    results = run.json["results"]
    # The functions that a kernel calls have results of their own, so the worst one counts.
    verdicts = sorted((each["verdict"] for each in results), key=lambda v: (v != "refuted", v == "proved"))
    assert verdicts[0] in ALLOWED[header["EXPECT"]], [each["message"] for each in results]
    assert (run.code == 0) == (verdicts[0] == "proved")
    if "ASSUMING" in header:
        assert any(header["ASSUMING"] in text for each in results for text in each["assumptions"])
