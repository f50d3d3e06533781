"""Decides whether a pass kept each function's meaning. `verdicts.validate_modules` is the way in."""
