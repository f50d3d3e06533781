"""What is to be validated in a file: from the command line, or else from the file's header."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from xeprove.ir import source
from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.toolchain.passes import steps_of
from xeprove.toolchain.reader import required_chunks
from xeprove.toolchain.release import MAIN
from xeprove.toolchain.run_line import NO_IDS, Header, Ids, Omission, OmittedLine, read_ids, read_run_lines
from xeprove.validation.pair import MAX_LANES, MAX_SUBGROUPS, PROPERTY, Options
from xeprove.xegpu.level import Level


@dataclass(frozen=True)
class Request:
    """What the command line asks for."""

    passes: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)

    @staticmethod
    def checked(
        passes: Sequence[str],
        pipeline: str | None = None,
        subgroups: int | None = None,
        lanes: int | None = None,
        source_level: str | None = None,
        target_level: str | None = None,
        chip: str | None = None,
    ) -> "Request":
        if any(not name.strip("- ") for name in passes):
            raise InputError("--pass needs the name of a pass")
        arguments = [name.lstrip("-") for name in passes]
        if level := _level("--pipeline", pipeline):
            arguments.append(
                f"{MAIN.pipeline}=xegpu-op-level={level}" + (f" zebin-chip={chip}" if chip else "")
            )
        if arguments and not steps_of(arguments).steps:
            raise InputError("the pass pipeline holds no pass")
        _check_counts(subgroups, lanes)
        source, target = _level("--source-level", source_level), _level("--target-level", target_level)
        if source and target and list(Level).index(source) > list(Level).index(target):
            raise InputError(f"no pass turns code for a {source} into code for a {target}")
        options = Options(
            subgroups=subgroups, lanes=lanes, source_level=source, target_level=target, is_illustrated=True
        )
        return Request(tuple(arguments), options)


def _level(flag: str, word: str | None) -> Level | None:
    if word is not None and word not in list(Level):
        raise InputError(f"{flag} has no level '{word}'{suggestion(word, Level)}")
    return Level(word) if word else None


def _check_counts(subgroups: int | None, lanes: int | None, file: str | None = None) -> None:
    for name, count, most in (("subgroups", subgroups, MAX_SUBGROUPS), ("lanes", lanes, MAX_LANES)):
        if count is not None and not 1 <= count <= most:
            raise InputError(f"the number of {name} must be between 1 and {most}, not {count}", file)


@dataclass(frozen=True)
class SequenceJob:
    """One file through one sequence of passes."""

    file: str
    text: str
    header: Header
    options: Options
    # The counts to use where neither `options` nor any layout gives one.
    fallback: Ids = NO_IDS


@dataclass(frozen=True)
class FileJobs:
    file: str
    jobs: tuple[SequenceJob, ...]
    # All that is not validated, with the reasons.
    remarks: Report


def jobs_of(path: str, request: Request) -> FileJobs:
    try:
        file, text = source.load(path)
        required_chunks(text, file)
        ids, options = read_ids(text, file), request.options
        _check_counts(ids.subgroups, ids.lanes, file)
        if request.passes:
            # The IDS line was written for other passes. Its `lanes=1` says only that those use no lanes.
            fallback = Ids(ids.subgroups, None if ids.lanes == 1 else ids.lanes)
            return FileJobs(
                file, (SequenceJob(file, text, Header(request.passes), options, fallback),), Report()
            )
        entries = read_run_lines(text, file)
    except InputError as error:
        return FileJobs(path, (), Report(errors=(error,)))
    options = replace(
        options,
        subgroups=options.subgroups or ids.subgroups,
        lanes=options.lanes or ids.lanes,
        source_level=options.source_level or ids.level,
    )
    jobs = tuple(SequenceJob(file, text, entry, options) for entry in entries if isinstance(entry, Header))
    omitted = (_omitted(entry, file) for entry in entries if isinstance(entry, OmittedLine))
    return FileJobs(file, jobs, sum(omitted, Report()))


def _omitted(entry: OmittedLine, file: str) -> Report:
    message = f"this RUN line is not validated: {entry.reason}"
    match entry.kind:
        case Omission.UNUSABLE:
            return Report(errors=(InputError(entry.reason, file, entry.line),))
        case Omission.UNSUPPORTED:
            return Report(
                (Finding(PROPERTY, Verdict.UNSUPPORTED, message).at("(RUN line)", file, entry.line),)
            )
        case Omission.NOTHING_TO_VALIDATE:
            return Report(notes=(f"{file}:{entry.line}: {message}",))
