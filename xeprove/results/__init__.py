"""Verdicts, counterexamples and errors: the frozen values that every other package reports in."""
