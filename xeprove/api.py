"""The Python API. Each job is imported when it is first called, which keeps `import xeprove` quick."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import TypedDict, Unpack

from xeprove.results.verdict import Report
from xeprove.runner.settings import Settings

Pathish = str | PathLike[str]


class CommonOptions(TypedDict, total=False):
    """The options of the command line that have the same names."""

    timeout: float
    jobs: int
    cache: Pathish | None
    emit_smt: Pathish | None
    mlir_opt: Pathish | None


def _text(path: Pathish | None) -> str | None:
    return None if path is None else fspath(path)


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _settings(
    *,
    timeout: float = Settings.timeout,
    jobs: int = Settings.jobs,
    cache: Pathish | None = None,
    emit_smt: Pathish | None = None,
    mlir_opt: Pathish | None = None,
) -> Settings:
    return Settings(
        timeout=timeout, jobs=jobs, cache=_text(cache), emit_smt=_text(emit_smt), mlir_opt=_text(mlir_opt)
    )


def check(
    *paths: Pathish | Mapping[str, object],
    rules: Pathish | None = None,
    target: str | None = None,
    **options: Unpack[CommonOptions],
) -> Report:
    """Prove the checks in specs, `.mlir` files and folders. A mapping in place of a path is a spec.

    Unusable inputs go into `Report.errors`.
    """
    from xeprove.commands import check as job

    inputs = [path if isinstance(path, Mapping) else fspath(path) for path in paths]
    return job.check(inputs, _text(rules), replace(_settings(**options), target=target))


def prove(
    rules: Pathish,
    *,
    max_rank: int = 3,
    only: str | Sequence[str] = (),
    suggest: Pathish | None = None,
    **options: Unpack[CommonOptions],
) -> Report:
    """Prove a rule set for all sizes. `only` names groups, and `suggest` a file for the guarded rules."""
    from xeprove.commands import prove as proving
    from xeprove.commands.suggest import prove_and_suggest

    if suggest is None:
        return proving.prove(fspath(rules), max_rank, _listed(only), _settings(**options))
    return prove_and_suggest(fspath(rules), max_rank, _listed(only), fspath(suggest), _settings(**options))


def diff(
    old: Pathish,
    new: Pathish,
    *,
    max_rank: int = 3,
    only: str | Sequence[str] = (),
    **options: Unpack[CommonOptions],
) -> Report:
    """Prove that two rule sets agree for all sizes, or show where they part."""
    from xeprove.commands import prove as proving

    return proving.diff(fspath(old), fspath(new), max_rank, _listed(only), _settings(**options))


def validate(
    path: Pathish | Iterable[Pathish],
    *more_paths: Pathish,
    passes: str | Sequence[str] = (),
    pipeline: str | None = None,
    after: Pathish | None = None,
    source_level: str | None = None,
    target_level: str | None = None,
    subgroups: int | None = None,
    lanes: int | None = None,
    target: str | None = None,
    against: Pathish | None = None,
    **options: Unpack[CommonOptions],
) -> Report:
    """Prove that passes of mlir-opt, or the output in `after`, kept the meaning of each kernel."""
    from xeprove.commands import validate as job

    paths = [path] if isinstance(path, str | PathLike) else list(path)
    return job.validate(
        [fspath(given) for given in (*paths, *more_paths)],
        replace(_settings(**options), target=target),
        _listed(passes),
        _text(after),
        subgroups,
        lanes,
        pipeline=pipeline,
        source_level=source_level,
        target_level=target_level,
        against=_text(against),
    )


def render(report: Report, format: str = "text") -> str:
    """The report as text, json, sarif, junit, markdown or html."""
    from xeprove import report as formats

    return formats.render(report, format)
