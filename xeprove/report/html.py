"""One self-contained page, and the picture of a counterexample."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import accumulate, takewhile
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from xeprove.report import figure, passes, phrases, sources
from xeprove.report.reproducers import file_stem
from xeprove.results.verdict import PASSING, Exit, Report, Result
from xeprove.results.version import VERSION

# Past this many, a failure is a row of the summary and no more, so that the page stays usable.
_MAX_DETAILED = 300
_MAX_EXCERPT = 8
_MAX_LINE = 400
_TONES = {Exit.OK: "good", Exit.REFUTED: "bad", Exit.UNUSABLE: "bad", Exit.NOT_PROVED: "open"}
_PICTURE_GAP = 24


def render(report: Report) -> str:
    lines_of = cache(sources.lines_of)
    return fill(
        "report.html.j2",
        report=report,
        failures=phrases.failures(report),
        known=phrases.known_failures(report),
        checks=[Report(tuple(each)) for each in phrases.by_check(report.results)],
        max_detailed=_MAX_DETAILED,
        excerpt=lambda result: _excerpt(lines_of(result.file), result.line),
    )


def picture(result: Result) -> str:
    """A refutation's maps under its message, as an SVG file."""
    assert result.counterexample
    figures = [figure.figure(each) for each in result.counterexample.maps]
    spans = [max(each.width, int(len(each.map.title) * figure.CHARACTER)) + _PICTURE_GAP for each in figures]
    *lefts, right = accumulate(spans, initial=_PICTURE_GAP // 2)
    key = "Numbers are ids. A frame marks the violation; dashes lie past the end of the shape."
    texts = (phrases.headline(result), result.counterexample.subject, result.message.partition("\n")[0], key)
    width = max(right, int(max(map(len, texts)) * figure.CHARACTER) + 2 * _PICTURE_GAP)
    return fill("picture.svg.j2", texts=texts, placed=list(zip(lefts, figures)), width=width)


def fill(template: str, **values: object) -> str:
    return phrases.without_log_commands(_environment().get_template(template).render(values), "&#{};")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else phrases.printable_block(value),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    script = (files(__package__) / "templates" / "highlight.js").read_text("utf-8")
    environment.globals.update(
        phrases=phrases,
        passes=passes,
        figure=figure,
        version=VERSION,
        tones=_TONES,
        passing=PASSING,
        file_stem=file_stem,
        data_uri=lambda text: f"data:text/plain;charset=utf-8,{quote(text, errors='replace')}",
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return environment


def _excerpt(lines: list[str], number: int) -> list[tuple[int, str]]:
    """The numbered line, and the start of what is indented under it."""
    if not 1 <= number <= len(lines):
        return []

    def depth(line: str) -> int:
        return len(line) - len(line.lstrip())

    first, *after = lines[number - 1 : number - 1 + _MAX_EXCERPT]
    shown = [first, *takewhile(lambda line: depth(line) > depth(first), after)]
    return [(n, line[depth(first) :][:_MAX_LINE]) for n, line in enumerate(shown, number)]
