import xeprove


def test_each_branch_of_an_assumption_is_tried(tmp_path):
    check = (
        "- {{kind: descriptor, params: [a, b], assume: [a % b == 0 or b % a == 0], element: f16,"
        " sizes: [64, 64], tile: [8, 16], offsets: [0, {}]}}\n"
    )
    (tmp_path / "spec.yaml").write_text("checks:\n" + check.format("a // b") + check.format("b // a"))
    results = xeprove.check(tmp_path / "spec.yaml").results
    assert [each.verdict for each in results if each.property == "fits-i32"] == ["refuted", "refuted"]
