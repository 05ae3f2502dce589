"""The native command, which the package holds as the archive does."""

import os
import subprocess
from pathlib import Path

COMMAND = Path(__file__).parent / "bin" / "cuseam"

EXIT_FINDING = 1
EXIT_USAGE = 2
EXIT_SKIPPED = 77
EXIT_TIMED_OUT = 124

# Taken now, because it names the run, and tests clear it.
_ENVIRONMENT = dict(os.environ)


class CuseamError(Exception):
    """What cuseam cannot do, and why."""


def ask(*arguments: str) -> str:
    """Gives the command's output, or raises its complaint."""
    done = subprocess.run(
        [COMMAND, *arguments],
        env=_ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        complaint = done.stderr.strip().removeprefix("cuseam: ")
        raise CuseamError(complaint or f"cuseam {arguments[0]} ended with status {done.returncode}")
    return done.stdout
