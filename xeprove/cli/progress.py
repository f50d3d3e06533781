"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from xeprove.report.phrases import printable

DELAY = 0.7
_FRAME = 0.1


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives the callback for `Settings.progress`. Only a terminal gets a bar, and only on a long run."""
    latest = ("", 0, 0)
    finished = Event()

    def draw() -> None:
        if finished.wait(DELAY):
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        ) as bar:
            row = bar.add_task(printable(latest[0]), total=None)
            while not finished.wait(_FRAME):
                label, done, total = latest
                bar.reset(row, description=printable(label), completed=done, total=total or None)

    painter = Thread(target=draw, daemon=True)
    wanted = sys.stderr.isatty()

    def report(label: str, done: int, total: int) -> None:
        nonlocal latest
        latest = (label, done, total)
        if wanted and painter.ident is None:
            painter.start()

    try:
        yield report
    finally:
        finished.set()
        if painter.ident is not None:
            painter.join()
