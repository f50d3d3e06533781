"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`.

This module imports nothing as it loads, since Ctrl-C gives a traceback until `program` has begun.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_INTERRUPTED = 130


def program() -> int:
    """`main` as a whole process, which need not collect garbage while it starts or ends."""
    try:
        import gc
        import signal

        # Signals wait until the command can deal with them, and are ignored once it is over.
        signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    except KeyboardInterrupt:
        return _INTERRUPTED
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    return code


def main(argv: "Sequence[str] | None" = None) -> int:
    from xeprove.cli.dispatch import dispatch
    from xeprove.cli.failures import guarded

    return guarded(lambda: dispatch(argv))
