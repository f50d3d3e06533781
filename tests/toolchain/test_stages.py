import pytest

from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt, Status
from xeprove.toolchain.stages import FAILS_VERIFIER, lower, split_dumps

KERNEL = """gpu.module @{0} {{
  gpu.func @{0}(%dst: memref<4xindex>) {{
    %a = arith.constant 1 : index
    %b = arith.constant 1 : index
    %sum = arith.addi %a, %b : index
    memref.store %sum, %dst[%a] : memref<4xindex>
    gpu.return
  }}
}}
"""
TWO = Chunk("k.mlir", 1, KERNEL.format("f") + KERNEL.format("g"))
EVERY_RELEASE = pytest.mark.parametrize("major", [22, 23, 24])


def counts(lowering, op):
    return [stage.count(f'"{op}"') for stage in lowering.stages]


@EVERY_RELEASE
def test_nested_passes_give_one_stage_each_from_one_run(major, compiler, script, tmp_path):
    tool = MlirOpt(script("count", f'echo >> {tmp_path}/runs; exec {compiler(major)} "$@"'))
    passes = ["pass-pipeline=builtin.module(gpu.module(cse,canonicalize),cse)"]
    for lowering in lower([TWO, TWO], tool, passes):
        assert counts(lowering, "arith.constant") == [4, 2, 4, 4]
        assert counts(lowering, "arith.addi") == [2, 2, 0, 0]
        assert lowering.stages[2] == lowering.stages[3]
        assert all('index) -> () loc("<stdin>":15:5)' in stage for stage in lowering.stages)
    assert (tmp_path / "runs").read_text() == "\n"


@EVERY_RELEASE
def test_the_compiler_lists_its_own_pipeline(major, compiler):
    tool = MlirOpt(compiler(major))
    (lowering,) = lower([TWO], tool, ["canonicalize", "gpu-lower-to-xevm-pipeline=xegpu-op-level=subgroup"])
    names = [step.name for step in lowering.plan.steps]
    assert (names[0], names[-1], lowering.failure) == ("canonicalize", "convert-xegpu-to-xevm", None)
    assert "xegpu-vector-linearize" in names
    assert "xegpu-wg-to-sg-distribute" not in names
    assert lowering.plan.left_out[-1] == "gpu-module-to-binary"
    assert len(lowering.stages) == len(names) + 1


def test_a_wrapper_that_hides_the_dumps_gives_the_same_stages(mlir_opt, script):
    quiet = MlirOpt(script("quiet", f'exec {mlir_opt} "$@" 2>/dev/null'))
    assert lower([TWO], quiet, ["cse", "canonicalize"]) == lower(
        [TWO], MlirOpt(mlir_opt), ["cse", "canonicalize"]
    )


def test_the_last_stage_is_what_the_compiler_put_out(mlir_opt, script):
    (lowering,) = lower([TWO], MlirOpt(script("edit", f'{mlir_opt} "$@" | sed s/addi/muli/')), ["cse"])
    assert counts(lowering, "arith.muli") == [0, 2]


def test_a_pass_that_prints_an_error_and_succeeds_has_failed(mlir_opt, script):
    said = "<stdin>:5:1: error: gave up"
    noisy = script("noisy", f"{{ {mlir_opt} \"$@\" 2>&1 >&3 | sed '/stage-2/i {said}' >&2; }} 3>&1")
    (lowering,) = lower([TWO], MlirOpt(noisy), ["cse", "canonicalize", "cse"])
    assert len(lowering.stages) == 2
    assert (lowering.failure.status, lowering.failure.cause, lowering.failure.line) == (
        Status.REFUSED,
        "gave up",
        5,
    )


@pytest.mark.parametrize(("spared", "is_the_verifiers"), [("verify-each=false", True), ("nothing", False)])
def test_output_that_fails_the_verifier_is_the_fault_of_the_pass(spared, is_the_verifiers, mlir_opt, script):
    failing = "echo \"<stdin>:5:1: error: 'arith.addi' op is wrong\" >&2; exit 1"
    tool = script("broken", f'case "$*" in *{spared}*) ;; *cse*) {failing};; esac; exec {mlir_opt} "$@"')
    (lowering,) = lower([TWO], MlirOpt(tool), ["cse"])
    assert lowering.failure.cause.startswith(FAILS_VERIFIER) == is_the_verifiers


def test_a_pass_that_fails_in_silence_is_not_quoted_by_its_dump(mlir_opt, script):
    silent = script("opt", f'{mlir_opt} "$@"; case "$*" in *cse*) exit 1;; esac')
    (lowering,) = lower([TWO], MlirOpt(silent), ["cse"])
    assert lowering.failure.cause == "it failed with no message"


def test_dumps_end_at_one_that_is_cut_short():
    dump = '// -----// IR Dump xeprove-stage-{} //----- //\n"builtin.module"() ({{\n}}) : () -> ()\n'
    text = dump.format(0) + "warning\n" + dump.format(1)
    assert [said for _, said in split_dumps(text)] == ["warning\n", ""]
    assert len(split_dumps(text[:-3])) == len(split_dumps(dump.format(0) + dump.format(2))) == 1


@pytest.mark.parametrize(
    ("passes", "hint"),
    [
        ("xegpu-blockin", "did you mean 'xegpu-blocking'"),
        ("pass-pipeline=builtin.module(gpu.module(xegpu-blockin))", "did you mean 'xegpu-blocking'"),
        ("xegpu-sg-to-lane-distribute", "LLVM 22 calls it 'xegpu-subgroup-distribute'"),
        ("cse=depth=1", "no such option depth"),
    ],
)
def test_a_wrong_pass_is_the_users_error(passes, hint, mlir_opt):
    with pytest.raises(InputError, match=hint):
        lower([TWO], MlirOpt(mlir_opt), [passes])
