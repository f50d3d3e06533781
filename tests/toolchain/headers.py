"""Reads the header of a kernel that has a single RUN line."""

from xeprove.toolchain.run_line import Header, read_run_lines


def read_header(text, file):
    return next((entry for entry in read_run_lines(text, file) if isinstance(entry, Header)), None)
