"""xeprove schema"""

import json
from argparse import ArgumentParser, Namespace

from xeprove.frontends.spec.schema import spec_schema
from xeprove.results.verdict import Exit


def configure(parser: ArgumentParser) -> None:
    """The command takes no arguments."""


def run(arguments: Namespace) -> int:
    print(json.dumps(spec_schema(), indent=2))
    return Exit.OK
