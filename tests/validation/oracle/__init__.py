"""An interpreter on numpy arrays for whole kernels. It shares only the IR reader with the validator."""

from tests.validation.oracle.inputs import Inputs
from tests.validation.oracle.refinement import Comparison, Reference, Runs
from tests.validation.oracle.values import UnmodelledError
from tests.validation.oracle.workgroup import Launch

__all__ = ["Comparison", "Inputs", "Launch", "Reference", "Runs", "UnmodelledError"]
