"""Runs a counterexample to a rule set on the real compiler, to see whether the compiler has the bug."""
