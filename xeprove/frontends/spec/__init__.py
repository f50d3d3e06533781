"""Turns YAML specs into checks."""
