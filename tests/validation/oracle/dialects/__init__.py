"""The meaning of each op. Importing this package fills the table."""

from tests.validation.oracle.dialects import floats, gpu, integers, memref, sums, vector, xegpu, xevm

__all__ = ["floats", "gpu", "integers", "memref", "sums", "vector", "xegpu", "xevm"]
