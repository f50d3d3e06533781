"""xeprove: a verifier for the distribution rules of MLIR's XeGPU dialect.

The names in `__all__` are the whole public API. Everything in the subpackages is internal.
"""

from xeprove.api import check, diff, prove, render, validate
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError, InternalError
from xeprove.results.verdict import Report, Result, Verdict
from xeprove.results.version import VERSION

__version__ = VERSION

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
