"""Finds the check that `accepts` lacks. Nothing here is trusted: a guard is proved before it is shown."""
