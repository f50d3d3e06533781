"""The CI gate: its inputs, its baseline and the comparison of the two."""
