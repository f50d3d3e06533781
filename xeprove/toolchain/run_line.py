"""The `// RUN:` and `// IDS:` lines that say how a kernel is to be validated.

A RUN line is only read. No shell and no program but our own mlir-opt ever sees any of it.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from xeprove.ir.source import stray_character
from xeprove.results.errors import InputError, suggestion
from xeprove.toolchain.opt import flag
from xeprove.toolchain.passes import PASS_PIPELINE, PassStep, steps_of
from xeprove.toolchain.release import RELEASES
from xeprove.xegpu.level import Level

MAX_RUN_LINES = 256
MAX_COMMAND_LENGTH = 16_384

# As in lit, a directive may follow code on its line.
_DIRECTIVE = re.compile(r"^(?:[^/\n]|/(?!/))*+//++[^\S\n]*+(RUN|DEFINE|REDEFINE):(.*)", re.MULTILINE)
_IDS = re.compile(r"^[^\S\n]*//+[^\S\n]*IDS:(.*)", re.MULTILINE)
_OWN_LINES = re.compile(r"^[^\S\n]*+//++[^\S\n]*+(RUN|IDS):.*\n?|//[^\S\n]*+RUN:.*", re.MULTILINE)
_OPT = re.compile(r"[\w%.+-]*[-_]opt([-.][\w.]+)?")
_OPERATORS = ";<>|&"
# lit's `%if feature %{ ... %} %else %{ ... %}`, with no other inside it.
_BRANCH = r"%\{((?:[^%]|%(?![{}]))*+)%\}"
_CONDITIONAL = re.compile(rf"%if\s[^%]*+{_BRANCH}(?:\s*+%else\s*+{_BRANCH}|(?!\s*+%else))")
_MAX_CONDITIONAL_DEPTH = 8
# These run the program that follows their own options.
_LAUNCHERS = ("env", "timeout", "time", "nice", "stdbuf", "setarch", "valgrind", "command", "exec")
# These only look at text, so a pass that their patterns name is not run.
_TEXT_TOOLS = ("FileCheck", "grep", "sed", "echo", "diff", "count")
_NAMES_PASSES = re.compile(rf"(?:^|\s)--?(?:{PASS_PIPELINE}|[\w-]{{0,40}}(?:xegpu|xevm))|-opt\S{{0,9}}\s")

# A file may come from anyone, and some options and passes of mlir-opt load code, run programs or write
# files. So a header may name only these passes, and no option of the tool itself is handed on.
_PASS_FAMILIES = re.compile(r"((test-)?xegpu|convert|arith|math|affine|memref|scf|fold)-[a-z0-9-]+")
_PASSES = {
    *("canonicalize", "cse", "sccp", "symbol-dce", "remove-dead-values", "mem2reg", "sroa"),
    *("loop-invariant-code-motion", "loop-invariant-subset-hoisting", "control-flow-sink"),
    *("flatten-memref", "expand-strided-metadata", "lower-affine", "reconcile-unrealized-casts"),
    *("lower-vector-mask", "lower-vector-multi-reduction", "int-range-optimizations"),
    *("xevm-attach-target", "gpu-async-region", "gpu-kernel-outlining", "gpu-eliminate-barriers"),
    *("gpu-decompose-memrefs", "normalize-memrefs", "strip-debuginfo", "topological-sort"),
    *(name for release in RELEASES for name in (release.pipeline, *release.passes.values())),
}
# Passes after the conversion to XeVM are dropped unseen, but these options are refused even there.
_LOADS_OR_WRITES = re.compile(r"^load-|plugin|reproducer|(?<!input)-file|-dir$|actions-to$")
# These change how mlir-opt reads, checks and prints, and not what the passes do.
_WITHOUT_EFFECT = re.compile(
    r"split-input-file|output-split-marker|verify-[a-z-]+|allow-unregistered-dialect|emit-bytecode"
    r"|mlir-(print-(?!ir-tree-dir)|disable-|elide-|timing|pass-statistics|use-nameloc|pretty-)[a-z-]*"
    r"|debug|debug-only|dump-pass-pipeline"
)


@dataclass(frozen=True)
class Ids:
    """What an IDS line says."""

    subgroups: int | None = None
    lanes: int | None = None
    # The level of the kernels before the first pass.
    level: Level | None = None


NO_IDS = Ids()


@dataclass(frozen=True)
class Header:
    """One sequence of passes that a RUN line applies to its file."""

    passes: tuple[str, ...]
    subgroups: int | None = None
    lanes: int | None = None
    line: int | None = field(default=None, compare=False)
    # The program that the line names.
    tool: str = field(default="", compare=False)


class Omission(Enum):
    """Why a RUN line is not validated."""

    # It runs no pass, or expects the compiler to fail.
    NOTHING_TO_VALIDATE = auto()
    # It runs passes on something that we cannot obtain, or a pass that is not known to be harmless.
    UNSUPPORTED = auto()
    # It cannot be read, or asks for what a file may not ask for.
    UNUSABLE = auto()


@dataclass(frozen=True)
class OmittedLine:
    line: int
    kind: Omission
    reason: str


def read_run_lines(text: str, file: str) -> list[Header | OmittedLine]:
    """What each RUN line comes to. A sequence of passes that several lines run is listed once."""
    found: list[Header | OmittedLine] = []
    reader = _CommandReader()
    for line, command in _commands(text, file):
        try:
            readings = [reader.read(variant) for variant in _variants(command)]
        except InputError as error:
            found.append(OmittedLine(line, Omission.UNUSABLE, error.cause))
            continue
        runs = [run for reading in readings for run in reading.runs]
        reasons = [reason for reading in readings for reason in reading.unsupported]
        ids = read_ids(text, file) if runs else NO_IDS
        found += [Header(passes, ids.subgroups, ids.lanes, line, tool) for tool, passes in runs]
        if reasons:
            found.append(OmittedLine(line, Omission.UNSUPPORTED, reasons[0]))
        elif not runs:
            found.append(OmittedLine(line, Omission.NOTHING_TO_VALIDATE, readings[0].idle_reason))
    return list(dict.fromkeys(found))


def _commands(text: str, file: str) -> Iterator[tuple[int, str]]:
    """Each command with its first line, joined and with its `%{names}` filled in as lit does."""
    defined: dict[str, str] = {}
    command, start, line, position, count = "", 0, 1, 0, 0
    for found in _DIRECTIVE.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        start, command = start or line, f"{command} {found[2].strip(' ').rstrip()}"
        _check_length(command, file, start)
        if command.endswith("\\"):
            command = command[:-1]
            continue
        if (count := count + 1) > MAX_RUN_LINES:
            raise InputError(f"has more than the limit of {MAX_RUN_LINES} RUN lines", file, start)
        if found[1] == "RUN":
            for name, meaning in reversed(defined.items()):
                command = command.replace(name, meaning)
                _check_length(command, file, start)
            yield start, command
        elif definition := re.match(r"\s*(%\{[\w:-]+\})\s*=(.*)", command):
            defined[definition[1]] = definition[2].strip()
        command, start = "", 0
    if start:
        raise InputError("the RUN line ends in a backslash, but no RUN line follows it", file, start)


def _check_length(command: str, file: str, line: int) -> None:
    if len(command) > MAX_COMMAND_LENGTH:
        raise InputError(
            f"the RUN line is longer than the limit of {MAX_COMMAND_LENGTH:,} characters", file, line
        )


def _variants(command: str) -> list[str]:
    """The command with each condition true, and with each false, since we know none of lit's features."""
    variants = []
    for branch in (r" \1 ", r" \2 "):
        variant = command
        for _ in range(_MAX_CONDITIONAL_DEPTH):
            variant = _CONDITIONAL.sub(branch, variant)
        variants.append(variant)
    return list(dict.fromkeys(variants))


@dataclass
class _LineReading:
    # The tool and the passes of each run that the line makes on the file.
    runs: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    # Why each of its other runs of passes cannot be validated.
    unsupported: list[str] = field(default_factory=list)
    # What to say if it has neither.
    idle_reason: str = "it runs no mlir-opt"


@dataclass(frozen=True)
class _Command:
    """One program between pipes, with the files that it is redirected from and to."""

    words: list[str]
    is_piped: bool
    redirects: dict[str, str]


class _CommandReader:
    """Follows the file's text through pipes and through lit's temporary files."""

    def __init__(self) -> None:
        # For each file that holds the test's own IR, the passes that it has been through.
        self.files: dict[str, tuple[str, ...]] = {"%s": ()}

    def read(self, line: str) -> _LineReading:
        if stray := stray_character(line):
            raise InputError(f"the RUN line has {stray}")
        reading = _LineReading()
        stream: tuple[str, ...] | None = None
        for command in _split(line):
            program, *words = _without_launcher(command.words) or [""]
            # A tool that is given no input at all is taken to read the file.
            given = self.files.get(command.redirects.get("<", "%s"))
            received, stream = stream if command.is_piped else given, None
            if program == "not":
                reading.idle_reason = "it expects a program to fail"
            elif program == "cat":
                stream = self._input(words, received)
            elif program == "tee":
                stream = received
                for name in words:
                    self._write(name, stream)
            elif _OPT.fullmatch(program):
                stream = self._compile(program, words, received, reading)
            elif program not in _TEXT_TOOLS and any(map(_NAMES_PASSES.search, words)):
                reading.unsupported.append(f"it runs passes through '{program[:80]}', which is no mlir-opt")
            self._write(command.redirects.get(">"), stream)
        return reading

    def _compile(
        self, program: str, words: Sequence[str], received: tuple[str, ...] | None, reading: _LineReading
    ) -> tuple[str, ...] | None:
        """Records one run of mlir-opt. Gives the passes that its output has been through, if known."""
        reading.idle_reason = "it runs no pass"
        passes, inputs, output = _arguments(words)
        earlier = self._input(inputs, received)
        stream = None if earlier is None else earlier + passes
        if passes and stream is None:
            reading.unsupported.append("it runs passes on other IR than this file's")
        elif passes and stream and (name := _forbidden_pass(stream)) is not None:
            reading.unsupported.append(_not_allowed(name))
            stream = None
        elif passes and stream:
            reading.runs = [run for run in reading.runs if run[1] != earlier] + [(program, stream)]
        self._write(output, stream)
        return stream

    def _input(self, names: Sequence[str], received: tuple[str, ...] | None) -> tuple[str, ...] | None:
        named = [name for name in names if name != "-"]
        return self.files.get(" ".join(named)) if named else received

    def _write(self, name: str | None, stream: tuple[str, ...] | None) -> None:
        if name and name.startswith("%t"):
            self.files.pop(name, None)
            self.files.update({} if stream is None else {name: stream})


def _without_launcher(words: Sequence[str]) -> list[str]:
    """The program's bare name and its arguments, less what sets it going and a subshell's parentheses."""
    found = [word for word in words if not re.fullmatch(r"[A-Z_]+=.*|[()]", word)]
    if found and found[-1].count(")") > found[-1].count("("):
        found[-1] = found[-1].removesuffix(")")
    names = [word.lstrip("(").rpartition("/")[2] for word in found]
    start = 0
    if names and names[0] in _LAUNCHERS:
        start = next((n for n, name in enumerate(names) if name == "not" or _OPT.fullmatch(name)), 0)
    return names[start : start + 1] + found[start + 1 :]


def _split(line: str) -> list[_Command]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        tokens = iter(list(lexer))
    except ValueError as error:
        raise InputError(f"the RUN line cannot be read: {str(error).lower()}") from None
    commands = [_Command([], False, {})]
    for token in tokens:
        words = commands[-1].words
        if not token or token.strip(_OPERATORS):
            words.append(token)
        elif "<" in token or ">" in token:
            descriptor = words.pop() if words and words[-1] in ("1", "2") else "1"
            commands[-1].redirects[token if descriptor == "1" else descriptor] = next(tokens, "")
        else:
            commands.append(_Command([], token in ("|", "|&"), {}))
    return commands


def _arguments(words: Sequence[str]) -> tuple[tuple[str, ...], list[str], str | None]:
    """The passes, the input files and the output file of one mlir-opt."""
    passes, inputs, output = [], [], None
    remaining = iter(words)
    for word in remaining:
        name, has_value, value = word.lstrip("-").partition("=")
        if not word.startswith("-") or word == "-":
            inputs.append(word)
        elif name in ("o", "p", PASS_PIPELINE):
            value = value if has_value else next(remaining, "")
            if name != "o":
                passes.append(f"{PASS_PIPELINE}={value}")
            elif value in ("-", "/dev/null") or value.startswith("%t"):
                output = value
            else:
                raise InputError(f"a RUN line may not write to '{value[:80]}'; give the passes with --pass")
        elif not _WITHOUT_EFFECT.fullmatch(name):
            if _LOADS_OR_WRITES.search(name):
                raise InputError(_not_allowed(name))
            passes.append(word.lstrip("-"))
    return tuple(passes), inputs, output


def _forbidden_pass(passes: Sequence[str]) -> str | None:
    """The first that a file may not name. Only the passes that will be run matter."""
    for step in steps_of(passes).steps:
        # The inliner's options name further passes.
        is_plain_inliner = step.argument == "inline"
        if not (_PASS_FAMILIES.fullmatch(step.name) or step.name in _PASSES or is_plain_inliner):
            return step.name
        if not _has_plain_options(step):
            raise InputError(f"a RUN line may not give '{step.name}' the options '{step.options[:80]}'")
    return None


def _has_plain_options(step: PassStep) -> bool:
    """Options that close their own braces could add a pass to the pipeline that they are put in."""
    return not re.search(r"[{}\"']", re.sub(r"\{[\w ,.-]*\}|\"[\w ,.*-]*\"|'[\w ,.*-]*'", "", step.options))


def _not_allowed(name: str) -> str:
    return f"a RUN line may not name '{name[:80]}'{suggestion(name, _PASSES)}"


def read_ids(text: str, file: str) -> Ids:
    """The first IDS line. Its `grid` is accepted and not used, since proofs hold for every grid."""
    values: dict[str, str] = {}
    if found := _IDS.search(text):
        entry = rf"(subgroups|lanes)=[1-9]\d{{0,8}}|grid=\d+(x\d+){{0,2}}|level=({'|'.join(Level)})"
        for word in re.sub(r" ?= ?", "=", " ".join(found[1].replace(",", " ").split())).split():
            if not re.fullmatch(entry, word):
                line = text.count("\n", 0, found.start()) + 1
                raise InputError(f"expected `// IDS: subgroups=N lanes=N`, not '{word[:40]}'", file, line)
            name, _, values[name] = word.partition("=")
    subgroups, lanes = (int(values[name]) if name in values else None for name in ("subgroups", "lanes"))
    return Ids(subgroups, lanes, Level(values["level"]) if "level" in values else None)


def with_header(
    text: str,
    passes: Sequence[str],
    subgroups: int | None,
    lanes: int | None,
    remarks: Sequence[str] = (),
    level: Level | None = None,
) -> str:
    """A kernel under a header of its own, in place of any that it had."""
    known = {"subgroups": subgroups, "lanes": lanes, "level": level}
    run = [f"RUN: mlir-opt %s {shlex.join(map(flag, passes))}"] if passes else []
    lines = [*run, "IDS: " + " ".join(f"{name}={value}" for name, value in known.items() if value), *remarks]
    return "".join(f"// {' '.join(line.split())}\n" for line in lines) + _OWN_LINES.sub("", text).lstrip("\n")
