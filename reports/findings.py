"""Writes findings.md: runs each reproducer of findings.yaml on mlir-opt-22, mlir-opt-23 and mlir-opt-24."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import xeprove
from xeprove.fuzz.reproducers import TITLES
from xeprove.fuzz.trial import BugClass
from xeprove.runner.output import write_whole
from xeprove.toolchain import opt
from xeprove.toolchain.release import MAIN, RELEASES, Release
from xeprove.validation.pair import PROPERTY

HERE = Path(__file__).resolve().parent
STATUSES = {
    "refuted": "wrong",
    "compiler-crashed": "crash",
    "compiler-refused": "refused",
    "proved": "right",
}
NOT_READ = "–"
PAGE = """# Bugs of LLVM that xeprove shows

`python reports/findings.py` writes this page from [findings.yaml](findings.yaml), with mlir-opt {versions}.
The descriptions are model-labelled, from the input and the output of each pass. Some bugs may be known upstream, and none
was run on a GPU. `xeprove validate FILE` shows a bug. A `report` is ready to paste into an issue.

A status is that of the reproducer, so another input may still show a bug that is listed as fixed.

| Status | On that release, the reproducer |
|---|---|
| **wrong** | is refuted |
| crash | crashes the compiler. Most crashes come from undefined behaviour, and so vary by machine. |
| refused | makes a pass report an error, or give IR that does not verify |
| fixed, right | is proved. It is `fixed` if an earlier release fails on it. |
| undecided | is neither proved nor refuted |
| {not_read} | is not valid input, or needs a pass that the release lacks |

Of these {count} bugs, {live} are live on main, and they come first. [`hunt`](../docs/hunt.md) found {hunted} of the {count} unaided.

| Pass | Class | Bug | {names} | Found by `hunt` | Files |
|---|---|---|---|---|---|---|---|
{rows}
"""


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
    return STATUSES.get(verdicts[0], "undecided") if verdicts else NOT_READ


def history(file: Path) -> list[str]:
    """The status on each release, oldest first."""
    found = [status(file, each, f"mlir-opt-{each.major}") for each in RELEASES]
    return [
        "fixed" if each == "right" and {"wrong", "crash", "refused"} & {*found[:n]} else each
        for n, each in enumerate(found)
    ]


def is_live(bug: Mapping[str, str], on_main: str) -> bool:
    return on_main in ("wrong", "crash") or (on_main == "refused" and bug["class"] == BugClass.REFUSAL)


def is_hunted(bug: Mapping[str, str]) -> bool:
    """The findings folder holds only what a hunt wrote. Other reproducers were written for the tests."""
    return bug["file"].startswith("findings/")


def row(bug: Mapping[str, str], statuses: list[str]) -> str:
    report = re.sub(r"\.mlir$", ".md", bug["file"])
    links = [f"[test]({bug['file']})", *([f"[report]({report})"] if (HERE / report).exists() else [])]
    cells = [
        bug["pass"],
        TITLES[BugClass(bug["class"])],
        bug["bug"],
        *(f"**{each}**" if each == "wrong" else each for each in statuses),
        "yes" if is_hunted(bug) else "no",
        ", ".join(links),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    versions = [opt.require(f"mlir-opt-{each.major}").version for each in RELEASES]
    bugs = [(bug, history(HERE / bug["file"])) for bug in yaml.safe_load((HERE / "findings.yaml").read_bytes())]
    liveness = [is_live(bug, statuses[RELEASES.index(MAIN)]) for bug, statuses in bugs]
    order = sorted(range(len(bugs)), key=lambda n: (not liveness[n], list(BugClass).index(bugs[n][0]["class"])))
    page = PAGE.format(
        versions=", ".join(versions),
        not_read=NOT_READ,
        count=len(bugs),
        live=sum(liveness),
        hunted=sum(is_hunted(bug) for bug, _ in bugs),
        names=" | ".join(each.name.removeprefix("LLVM ") for each in RELEASES),
        rows="\n".join(row(*bugs[n]) for n in order),
    )
    write_whole(HERE / "findings.md", page)


if __name__ == "__main__":
    main()
