"""Tests the layout functions of a real libMLIR: against a rule set, against the properties, and against
another build of the library.
"""
