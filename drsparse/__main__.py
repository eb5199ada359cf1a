"""Runs the command line as `python -m drsparse`."""

import sys

from drsparse.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
