"""Decides whether a pass kept each function's meaning. `driver.validate_modules` is the way in."""
