from dataclasses import replace
from itertools import product
from random import Random

import pytest

from tests.fuzz.owners import disagreements, owners
from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator.kernel import build, generate
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.semantics.interpreter import DEFINITIONS
from xeprove.toolchain.reader import read_chunks
from xeprove.xegpu.layout import Layout

# These make sense only in a program for one lane, which is what the passes emit and do not take.
ONLY_IN_OUTPUT = {"gpu.lane_id", "gpu.thread_id", "gpu.shuffle", "gpu.warp_execute_on_lane_0"}
NOT_GENERATED = {*ONLY_IN_OUTPUT, "builtin.unrealized_conversion_cast", "vector.splat"}


def kernels(compiler, count, targets=Target):
    return [generate(target, compiler, f"test {n}") for target in targets for n in range(count)]


@pytest.fixture(scope="module")
def many(compiler):
    return kernels(compiler, 700, [Target.WORKGROUP])


def test_a_seed_gives_one_kernel_and_its_recipe_builds_it_again(compiler):
    first, second = kernels(compiler, 50), kernels(compiler, 50)
    assert first == second
    assert [build(each.recipe) for each in first] == first
    assert len({each.text for each in first}) > 250


def test_every_op_with_a_meaning_is_generated(compiler):
    missing = set(DEFINITIONS) - NOT_GENERATED
    for seed, target in product(range(5000), Target):
        if not (missing := missing - generate(target, compiler, str(seed)).ops):
            break
    assert missing == set()


def test_the_hard_corners_are_reached_by_sound_kernels(many):
    corners = {corner for each in many if not each.flaws for corner in each.corners}
    assert corners >= {
        *("rounds in two dims", "wrap-around", "unit dim", "rank 3", "order", "slice"),
        *("not a power of two", "sg_id_range", "chunks"),
    }


def test_any_part_of_a_recipe_gives_a_kernel_that_verifies(compiler, tool):
    chance, whole = Random(0), kernels(compiler, 100)
    parts = [
        build(
            replace(
                each.recipe, choices={k: v for k, v in each.recipe.choices.items() if chance.random() < 0.7}
            )
        )
        for each in whole
    ]
    outcomes = tool.run_many([each.text for each in whole + parts])
    assert [outcome.cause for outcome in outcomes if not outcome.ok] == []


@pytest.mark.parametrize("target", Target)
def test_most_kernels_compile(target, compiler, tool):
    outcomes = tool.run_many([each.text for each in kernels(compiler, 60, [target])], target.passes)
    assert sum(outcome.ok for outcome in outcomes) > 30


def parsed(chosen, tool):
    readings = read_chunks([Chunk("k", 1, each.text) for each in chosen], tool)
    return [functions(reading.module)["k"] for reading in readings]


def test_no_element_of_a_sound_kernel_changes_owner(compiler, tool):
    sound = [each for each in kernels(compiler, 200, [Target.WORKGROUP, Target.LANES]) if not each.flaws]
    for kernel, function in zip(sound, parsed(sound, tool)):
        assert list(disagreements(function)) == [], kernel.text


def test_kernels_with_flawed_layouts_are_flawed(many, tool):
    words = ("different owners", "does not divide", "larger than")
    flawed = [each for each in many if any(word in flaw for flaw in each.flaws for word in words)]
    assert len(flawed) > 30
    for kernel, function in zip(flawed, parsed(flawed, tool)):
        assert any(disagreements(function)), kernel.text


def test_the_solver_finds_layouts_that_verify_and_overrun(compiler, tool):
    layouts = [(Layout(sg_layout=(a.grid,), sg_data=(a.tile,)), a.extent) for a in compiler.doubtful]
    assert any(axis.tile < axis.extent for axis in compiler.doubtful)
    assert any(axis.tile > axis.extent for axis in compiler.doubtful)
    assert all(owners(layout, (extent,)) is None for layout, extent in layouts)
    texts = [
        f"func.func private @f(!xegpu.tensor_desc<{extent}xf32, {layout}>)" for layout, extent in layouts
    ]
    assert all(outcome.ok for outcome in tool.run_many(texts))
