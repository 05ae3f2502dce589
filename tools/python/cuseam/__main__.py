"""The `cuseam` script, which becomes the native command."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from cuseam import COMMAND


def main() -> NoReturn:
    # Python ignores these signals and may set LC_CTYPE. The user's program must inherit neither.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    variables = (it.partition(b"=") for it in Path("/proc/self/environ").read_bytes().split(b"\0"))
    environment = {name: value for name, _, value in variables if name}
    os.execve(COMMAND, ["cuseam", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
