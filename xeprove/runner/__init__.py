"""Runs tasks on processes, caches their results, and reads and writes files."""
