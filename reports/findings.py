"""Writes findings.md: runs each reproducer of findings.yaml on mlir-opt-22, mlir-opt-23 and mlir-opt-24."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import xeprove
from xeprove.fuzz.trial import BugClass
from xeprove.runner.output import write_whole
from xeprove.toolchain import opt
from xeprove.toolchain.release import RELEASES, Release
from xeprove.validation.pair import PROPERTY

HERE = Path(__file__).resolve().parent
# Of the statuses of a bug's reproducers, the one that comes first here stands.
STATUSES = {
    "refuted": "wrong",
    "compiler-crashed": "crash",
    "proved": "right",
    "compiler-refused": "refused",
}
UNDECIDED, NOT_READ = "undecided", "none"
PAGE = """# Bugs of LLVM that xeprove shows

`python reports/findings.py` writes this page from [findings.yaml](findings.yaml), with mlir-opt
{versions}. The descriptions are model-labelled, from the input and the output of each pass.
Some bugs may be known upstream, and none was run on a GPU. `xeprove validate FILE` shows a bug, and a
`report` is ready to paste into an issue.

A status is that of the reproducers, so another input may still show a bug that is listed as fixed.

| Status | On that release, a reproducer |
|---|---|
| **wrong** | is refuted |
| crash | crashes the compiler. Most crashes come from undefined behaviour, and so vary by machine. |
| fixed, right | is proved. It is `fixed` if an earlier release fails on it. |
| refused | makes a pass report an error, or give IR that does not verify |
| undecided | is neither proved nor refuted |
| none | does not parse or verify as it is written, or needs a pass that the release lacks |

Of these {count} bugs, {live} are live on main, and they come first.
[`hunt`](../docs/compiler.md#hunting-for-bugs) found {hunted} of the {count} unaided.

| Pass | Class | Bug | {names} | Found by `hunt` | Files |
|---|---|---|---|---|---|---|---|
{rows}
"""


@dataclass(frozen=True)
class Bug:
    passes: str
    bug_class: BugClass
    description: str
    files: Sequence[str]

    @property
    def is_hunted(self) -> bool:
        """The findings folder holds only what a hunt wrote. Other reproducers were written for the tests."""
        return self.files[0].startswith("findings/")

    def is_live(self, on_main: str) -> bool:
        return on_main in ("wrong", "crash") or (on_main == "refused" and self.bug_class is BugClass.REFUSAL)


def bugs() -> list[Bug]:
    entries = yaml.safe_load((HERE / "findings.yaml").read_bytes())
    return [Bug(each["pass"], BugClass(each["class"]), each["bug"], each["files"]) for each in entries]


def for_release(text: str, release: Release) -> str:
    """A reproducer whose passes have the names that the release gives them."""
    for other in RELEASES:
        for role, name in other.passes.items():
            text = text.replace(f"--{name}", f"--{release.passes.get(role, name)}")
    return text


def status(file: Path, release: Release, mlir_opt: str) -> str:
    with TemporaryDirectory() as folder:
        copy = Path(folder, file.name)
        copy.write_text(for_release(file.read_text("utf-8"), release), "utf-8")
        try:
            results = xeprove.validate(copy, mlir_opt=mlir_opt).results
        except xeprove.InputError:
            return NOT_READ
    verdicts = [each.verdict for each in results if each.property == PROPERTY]
    return STATUSES.get(verdicts[0], UNDECIDED) if verdicts else NOT_READ


def history(bug: Bug) -> list[str]:
    """The status on each release, oldest first."""
    rank = [*STATUSES.values(), UNDECIDED, NOT_READ].index
    found = [
        min((status(HERE / file, release, f"mlir-opt-{release.major}") for file in bug.files), key=rank)
        for release in RELEASES
    ]
    return [
        "fixed" if each == "right" and {"wrong", "crash", "refused"} & {*found[:n]} else each
        for n, each in enumerate(found)
    ]


def row(bug: Bug, statuses: Sequence[str]) -> str:
    links = [f"[{title}]({file})" for title, file in zip(("test", "for 22"), bug.files)]
    if (HERE / (report := Path(bug.files[0]).with_suffix(".md"))).exists():
        links.append(f"[report]({report})")
    marked = (f"**{each}**" if each == "wrong" else each for each in statuses)
    cells = [bug.passes, bug.bug_class, bug.description, *marked, "yes" if bug.is_hunted else "no"]
    return f"| {' | '.join(cells)} | {', '.join(links)} |"


def main() -> None:
    versions = [opt.require(f"mlir-opt-{each.major}").version for each in RELEASES]
    judged = [(bug, history(bug)) for bug in bugs()]
    judged.sort(key=lambda each: (not each[0].is_live(each[1][-1]), list(BugClass).index(each[0].bug_class)))
    page = PAGE.format(
        versions=", ".join(versions),
        count=len(judged),
        live=sum(bug.is_live(statuses[-1]) for bug, statuses in judged),
        hunted=sum(bug.is_hunted for bug, _ in judged),
        names=" | ".join(each.name.removeprefix("LLVM ") for each in RELEASES),
        rows="\n".join(row(*each) for each in judged),
    )
    write_whole(HERE / "findings.md", page)


if __name__ == "__main__":
    main()
