"""xeprove: a verifier for the distribution rules of MLIR's XeGPU dialect.

The names in `__all__` are the whole public API. Everything in the subpackages is internal.
"""

# The names are imported on first use, so that the command line is ready for Ctrl-C at once.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from xeprove.api import check, diff, prove, render, validate
    from xeprove.results.counterexample import Counterexample
    from xeprove.results.errors import InputError, InternalError
    from xeprove.results.verdict import Report, Result, Verdict

    __version__: str

__all__ = [
    "Counterexample",
    "InputError",
    "InternalError",
    "Report",
    "Result",
    "Verdict",
    "__version__",
    "check",
    "diff",
    "prove",
    "render",
    "validate",
]

_HOMES = {
    "Counterexample": "results.counterexample",
    "InputError": "results.errors",
    "InternalError": "results.errors",
    "Report": "results.verdict",
    "Result": "results.verdict",
    "Verdict": "results.verdict",
    "__version__": "results.version",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'xeprove' has no attribute '{name}'")
    home = import_module(f"xeprove.{_HOMES.get(name, 'api')}")
    return getattr(home, "VERSION" if name == "__version__" else name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
