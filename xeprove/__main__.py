import sys

from xeprove.cli import program

sys.exit(program())
