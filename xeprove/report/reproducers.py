"""Names the files that show counterexamples again."""

import re
from collections import Counter
from collections.abc import Iterable

from xeprove.results.verdict import Result


def file_stem(result: Result) -> str:
    """Safe as a file name anywhere, whatever the check is called."""
    return re.sub(r"[^a-z0-9]+", "-", f"{result.check[:80]}-{result.property[:80]}".lower()).strip("-")


def reproducer_files(results: Iterable[Result]) -> dict[str, str]:
    """The text of each reproducer, under a name of its own."""
    files: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for result in results:
        if result.counterexample and result.counterexample.reproducers:
            stem = file_stem(result)
            seen[stem] += 1
            name = stem if seen[stem] == 1 else f"{stem}_{seen[stem]}"
            files |= {f"{name}.{kind}": text for kind, text in result.counterexample.reproducers.items()}
    return files
