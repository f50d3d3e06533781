import sys

from xeprove.cli import main

sys.exit(main())
