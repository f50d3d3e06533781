"""xeprove schema"""

import json
from argparse import ArgumentParser, Namespace

from xeprove.model.result import Exit
from xeprove.spec.schema import spec_schema


def configure(parser: ArgumentParser) -> None:
    """The command takes no arguments."""


def run(arguments: Namespace) -> int:
    print(json.dumps(spec_schema(), indent=2))
    return Exit.OK
