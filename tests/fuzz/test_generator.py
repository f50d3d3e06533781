from dataclasses import replace
from random import Random

import pytest

from tests.fuzz.owners import disagreements, owners
from xeprove.fuzz.generator.choices import Scenario
from xeprove.fuzz.generator.kernel import build, generate
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.reader import read_chunks
from xeprove.toolchain.release import LLVM_22
from xeprove.xegpu.layout import Layout


def kernels(facts, count, scenarios=Scenario):
    chosen = [each for each in scenarios if each.is_in(facts.release)]
    return [generate(scenario, facts, f"test {n}") for scenario in chosen for n in range(count)]


def parsed(chosen, tool):
    readings = read_chunks([Chunk("k", 1, each.text) for each in chosen], tool)
    return [functions(reading.module)["k"] for reading in readings]


@pytest.fixture(scope="module")
def many(facts_of):
    return kernels(facts_of(LLVM_22), 500, [Scenario.WORKGROUP])


def test_a_seed_gives_one_kernel_and_its_recipe_builds_it_again(release, facts_of):
    first, second = (kernels(facts_of(release), 12) for _ in range(2))
    assert first == second
    assert [build(each.recipe) for each in first] == first
    assert len({each.text for each in first}) > 0.9 * len(first)


def test_the_hard_features_are_reached_by_valid_kernels(many):
    features = {feature for each in many if not each.violations for feature in each.features}
    assert features >= {
        *("rounds in two dims", "wrap-around", "unit dim", "rank 3", "order", "slice"),
        *("not a power of two", "sg_id_range", "chunks"),
    }


def test_any_part_of_a_recipe_gives_a_kernel_that_verifies(release, harness_of):
    harness, chance = harness_of(release), Random(0)
    whole = kernels(harness.facts, 25)
    parts = [
        build(
            replace(
                each.recipe, choices={k: v for k, v in each.recipe.choices.items() if chance.random() < 0.7}
            )
        )
        for each in whole
    ]
    outcomes = harness.tool.run_many([each.text for each in whole + parts])
    assert [outcome.cause for outcome in outcomes if not outcome.ok] == []


def test_no_element_of_a_valid_kernel_changes_owner(harness):
    drawn = kernels(harness.facts, 100, [Scenario.WORKGROUP, Scenario.LANES])
    valid = [each for each in drawn if not each.violations]
    for kernel, function in zip(valid, parsed(valid, harness.tool)):
        assert list(disagreements(function)) == [], kernel.text


def test_kernels_that_are_said_to_have_invalid_layouts_have_them(many, harness):
    words = ("different owners", "does not divide", "larger than")
    invalid = [each for each in many if any(word in why for why in each.violations for word in words)]
    assert len(invalid) > 20
    for kernel, function in zip(invalid, parsed(invalid, harness.tool)):
        assert any(disagreements(function)), kernel.text


def test_the_solver_finds_layouts_that_verify_and_overrun(harness):
    wrongly_accepted = harness.facts.wrongly_accepted
    layouts = [(Layout(sg_layout=(a.grid,), sg_data=(a.tile,)), a.extent) for a in wrongly_accepted]
    assert any(axis.tile < axis.extent for axis in wrongly_accepted)
    assert any(axis.tile > axis.extent for axis in wrongly_accepted)
    assert all(owners(layout, (extent,)) is None for layout, extent in layouts)
    texts = [
        f"func.func private @f(!xegpu.tensor_desc<{extent}xf32, {layout}>)" for layout, extent in layouts
    ]
    assert all(outcome.ok for outcome in harness.tool.run_many(texts))
