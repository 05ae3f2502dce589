"""What pytest and its workers say to each other.

A worker gets a Job, and answers Started, Collecting... and a Listing. Each Run is then answered by
Entered, Reported and Warned, and at last Done. After None it says Closing, and exits.
"""

from __future__ import annotations

import io
import pickle
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any, Literal

from cuseam.pytest_plugin.marker import Request

WORKER = "cuseam-worker"  # The name of the plug-in that makes a pytest a worker.

Phase = Literal["setup", "call", "teardown"]
SerialisedReport = dict[str, Any]


@dataclass(frozen=True)
class Job:
    argv: list[str]
    plugins: list[str]
    targets: list[str]  # What to collect, in place of the paths in argv.
    temporary_folder: str | None
    xdist_input: dict[str, Any] | None
    crashes: dict[str, str]  # By key, the collectors that ended an earlier worker, and how.


@dataclass(frozen=True)
class Run:
    key: str
    next_key: str | None


@dataclass(frozen=True)
class Started:
    """The descriptors of the files that capture standard output and error follow it."""

    driver: str


@dataclass(frozen=True)
class Collecting:
    key: str | None  # None between collectors.


@dataclass(frozen=True)
class Node:
    kind: str
    name: str
    nodeid: str
    path: str


@dataclass(frozen=True)
class Test:
    key: str
    chain: tuple[Node, ...]  # From below the session to the test itself.
    location: tuple[str, int | None, str]
    keywords: tuple[str, ...]
    groups: tuple[str, ...]  # Of xdist.
    cases: list[str]  # The keys of all the tests that its function gave.
    request: Request | None
    is_selected: bool


@dataclass(frozen=True)
class Warned:
    text: str
    category: str
    filename: str
    line: int


@dataclass(frozen=True)
class Listing:
    tests: list[Test] = field(default_factory=list)
    problems: list[SerialisedReport] = field(default_factory=list)  # Skips and errors.
    warnings: list[Warned] = field(default_factory=list)
    usage_error: str = ""


@dataclass(frozen=True)
class Entered:
    phase: Phase
    xfail_reason: str | None = None  # Set if any failure at all is expected.


@dataclass(frozen=True)
class Reported:
    report: SerialisedReport


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Exited:
    """A test has called pytest.exit, or was interrupted."""

    reason: str
    status: int | None


@dataclass(frozen=True)
class Closing:
    unmodelled: list[str]


class _Pickler(pickle.Pickler):
    """Sends a user's own objects as text, since the reader must not import the user's code."""

    def reducer_override(self, obj: Any) -> Any:
        kind = obj if isinstance(obj, type) else type(obj)
        if kind is str or kind.__module__.startswith("cuseam."):
            return NotImplemented
        return str, (str(obj),)


def send(connection: Connection, message: object) -> None:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(message)
    connection.send_bytes(buffer.getvalue())
