"""`python3 -m lockstep FOLDER` writes the folder's report.html. The command `lockstep report` calls this."""

from __future__ import annotations

import argparse
import sys

from lockstep.errors import LockstepError
from lockstep.report import write_report


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lockstep", description="Writes report.html.")
    parser.add_argument("folder", help="of a run or a sweep")
    try:
        write_report(parser.parse_args(arguments).folder)
    except LockstepError as error:
        print(error, file=sys.stderr)
        return error.status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
