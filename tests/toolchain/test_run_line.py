from contextlib import suppress
from random import Random

import pytest

from tests.damaged_inputs.inputs import damaged
from xeprove.results.errors import InputError
from xeprove.toolchain.passes import PassStep, parse_pipeline, steps_of
from xeprove.toolchain.run_line import (
    MAX_RUN_LINES,
    Header,
    Ids,
    Omission,
    read_ids,
    read_run_lines,
    with_header,
)
from xeprove.xegpu.level import Level

BLOCKING = "xegpu-blocking"
NESTED = "pass-pipeline=builtin.module(gpu.module(cse))"

# Each header, and the sequences of passes that it runs.
HEADERS = {
    "mlir-opt %s --cse | FileCheck %s\nmlir-opt %s --xegpu-blocking | FileCheck %s": [("cse",), (BLOCKING,)],
    "mlir-opt %s --cse | FileCheck %s\nmlir-opt -cse %s | FileCheck %s --check-prefix=B": [("cse",)],
    "mlir-opt %s --cse | mlir-opt --xegpu-blocking": [("cse", BLOCKING)],
    "mlir-opt %s|mlir-opt - -xegpu-blocking|mlir-opt|FileCheck %s": [(BLOCKING,)],
    "mlir-opt --cse \\\n  -xegpu-blocking %s 2>&1 \\\n | FileCheck %s": [("cse", BLOCKING)],
    "env A=1 /my/build/imex-opt < %s --cse": [("cse",)],
    "timeout -k 1 10 nice mlir-opt %s --cse": [("cse",)],
    "(mlir-opt %s --cse || true) | FileCheck %s --implicit-check-not=' --xegpu-x'": [("cse",)],
    "( mlir-opt %s --cse) 2>&1": [("cse",)],
    "mlir-opt %s -cse | tee %t | mlir-opt -inline\nmlir-opt %t -sccp": [("cse", "inline"), ("cse", "sccp")],
    "%if asserts %{ mlir-opt %s --cse %}": [("cse",)],
    "mlir-opt %s %if a && b %{ %if c %{ -cse %} %} %else %{ -sccp %} | FileCheck %s": [("cse",), ("sccp",)],
    "cat %s | mlir-opt-23 -cse -verify-diagnostics -split-input-file -allow-unregistered-dialect": [("cse",)],
    "mlir-opt %s --cse -o %t.0 && mlir-opt %t.0 --xegpu-blocking > %t.1": [("cse", BLOCKING)],
    "mlir-opt %s --cse > %t\nmlir-opt %t --xegpu-blocking -o /dev/null": [("cse",), ("cse", BLOCKING)],
    "mlir-opt %s --cse; mlir-opt %s --xegpu-blocking": [("cse",), (BLOCKING,)],
    "mlir-opt %s --xevm-attach-target='module=k.* chip=pvc' -test-xegpu-unrolling-patterns": [
        ("xevm-attach-target=module=k.* chip=pvc", "test-xegpu-unrolling-patterns")
    ],
    'mlir-opt %s --pass-pipeline="builtin.module(gpu.module(cse))"': [(NESTED,)],
    "mlir-opt %s -p 'builtin.module(gpu.module(cse))' | mlir-opt -cse": [(NESTED, "cse")],
    "mlir-opt %s --convert-xegpu-to-xevm --gpu-module-to-binary | mlir-runner -e main": [
        ("convert-xegpu-to-xevm", "gpu-module-to-binary")
    ],
}


def header(commands):
    return "".join(f"// RUN: {line}\n" for line in commands.splitlines())


@pytest.mark.parametrize(("commands", "sequences"), HEADERS.items())
def test_every_run_on_the_file_is_found(commands, sequences):
    assert [entry.passes for entry in read_run_lines(header(commands), "k.mlir")] == sequences


def test_one_run_on_a_line_hides_no_other():
    first, second = read_run_lines("module {} // RUN: mlir-opt %s -cse && mlir-opt %S/b.mlir -cse", "")
    assert (first.passes, second.kind) == (("cse",), Omission.UNSUPPORTED)


def test_a_run_line_after_code_is_replaced_without_the_code():
    text = with_header("module {} // RUN: mlir-opt %s -cse\n", [BLOCKING], 2, 16)
    assert ([entry.passes for entry in read_run_lines(text, "")], "module {}" in text) == (
        [(BLOCKING,)],
        True,
    )


def test_lits_own_definitions_are_filled_in():
    text = "// DEFINE: %{passes} = --cse\n// DEFINE: %{run} = mlir-opt %s \\\n// DEFINE: %{passes}\n"
    text += "// RUN: %{run}\n// REDEFINE: %{passes} = --xegpu-blocking\n// RUN: %{run}\n"
    assert [(entry.line, entry.passes) for entry in read_run_lines(text, "")] == [
        (4, ("cse",)),
        (6, (BLOCKING,)),
    ]


@pytest.mark.parametrize(
    ("command", "kind", "reason"),
    [
        ("mlir-opt %s | FileCheck %s", Omission.NOTHING_TO_VALIDATE, "no pass"),
        ("%python %runner -i %s", Omission.NOTHING_TO_VALIDATE, "no mlir-opt"),
        ("not mlir-opt %s --cse", Omission.NOTHING_TO_VALIDATE, "to fail"),
        ("sed s/f16/f32/ %s | mlir-opt --cse", Omission.UNSUPPORTED, "other IR"),
        ("mlir-opt %S/other.mlir --cse", Omission.UNSUPPORTED, "other IR"),
        ("mlir-opt %s | sed s/a/b/ > %t; mlir-opt %t --cse", Omission.UNSUPPORTED, "other IR"),
        ("%runner -i %s --pass-pipeline-file=%p/passes.pp", Omission.UNSUPPORTED, "through '%runner'"),
        ("%{tool} %s --xegpu-blocking", Omission.UNSUPPORTED, "no mlir-opt"),
        ("bash -c 'mlir-opt %s --cse'", Omission.UNSUPPORTED, "through 'bash'"),
        ("mlir-opt %s --inline=default-pipeline=snapshot-op-locations", Omission.UNSUPPORTED, "'inline'"),
        ("imex-opt %s --xetile-tiling", Omission.UNSUPPORTED, "xetile-tiling"),
        ("mlir-opt %s --canonicalise", Omission.UNSUPPORTED, "did you mean 'canonicalize'"),
        ("mlir-opt %s \u2013cse", Omission.UNUSABLE, "en dash"),
        ("mlir-opt %s --cse 'open", Omission.UNUSABLE, "quotation"),
        ("mlir-opt %s --cse -o out.mlir", Omission.UNUSABLE, "may not write"),
        ("imex-opt %s --load-pass-plugin=x.so", Omission.UNUSABLE, "may not name"),
        ("mlir-opt %s --convert-xegpu-to-xevm --load-dialect-plugin=x.so", Omission.UNUSABLE, "may not name"),
        ("mlir-opt %s --cse --mlir-print-ir-tree-dir=out", Omission.UNUSABLE, "may not name"),
        ("mlir-opt %s -p 'any(snapshot-op-locations{filename=x})'", Omission.UNSUPPORTED, "may not name"),
        ("mlir-opt %s --cse='},snapshot-op-locations{filename=x'", Omission.UNUSABLE, "may not give"),
    ],
)
def test_a_line_that_is_not_validated_has_its_reason(command, kind, reason):
    (entry,) = read_run_lines("\n" + header(command), "k.mlir")
    assert (entry.line, entry.kind) == (2, kind)
    assert reason in entry.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (header("mlir-opt %s \\"), "backslash"),
        (header("mlir-opt %s" + " --cse" * 3000), "limit"),
        (header("mlir-opt %s --cse\n" * (MAX_RUN_LINES + 1)), "limit"),
        (
            "".join(f"// DEFINE: %{{a{n + 1}}} = %{{a{n}}}%{{a{n}}}\n" for n in range(60)) + header("%{a60}"),
            "limit",
        ),
    ],
    ids=["unfinished", "long", "many", "doubling"],
)
def test_a_header_past_a_limit_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_run_lines(text, "k.mlir")


def test_a_written_header_reads_back():
    text = with_header(header("mlir-opt %s --cse") + "x", ["canonicalize=a=1 b=2"], 8, 16, level=Level.LANE)
    assert read_run_lines(text, "") == [Header(("canonicalize=a=1 b=2",), 8, 16)]
    assert read_ids(text, "") == Ids(8, 16, Level.LANE)
    assert read_ids("// IDS: subgroups=2 lanes=16 grid=6x4x2", "") == Ids(2, 16)


def test_a_textual_pipeline_keeps_nesting_and_options():
    text = "builtin.module( cse,\n gpu.module(a{x={1,2} y='}'}, gpu.func(b)), c{ })"
    assert parse_pipeline(text) == [
        PassStep("cse", "", ()),
        PassStep("a", "x={1,2} y='}'", ("gpu.module",)),
        PassStep("b", "", ("gpu.module", "gpu.func")),
        PassStep("c", "", ()),
    ]


@pytest.mark.parametrize("text", ["cse", "builtin.module(cse", "any(cse{a)", "any(cse))", "any(" * 99])
def test_a_damaged_pipeline_is_refused(text):
    with pytest.raises(InputError, match="pipeline"):
        parse_pipeline(text)


def test_passes_end_where_xevm_is_lowered():
    plan = steps_of(["convert-xegpu-to-xevm", "cse", "convert-xevm-to-llvm", "cse"])
    assert [step.name for step in plan.steps] == ["convert-xegpu-to-xevm", "cse"]
    assert plan.left_out == ("convert-xevm-to-llvm", "cse")


def test_a_damaged_header_is_read_or_refused():
    random, seeds, kinds = Random(0), [header(text) + "// IDS: lanes=16" for text in HEADERS], set()
    for _ in range(1500):
        with suppress(InputError):
            kinds |= {getattr(entry, "kind", None) for entry in read_run_lines(damaged(random, seeds), "")}
    assert kinds == {None, *Omission}
