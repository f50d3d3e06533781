"""The interpreter of the rule language, a subset of Python that is parsed and never run."""
