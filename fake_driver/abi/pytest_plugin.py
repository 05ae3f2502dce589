"""Gives `cuseam matrix` the result of each pytest test, as lines of JSON.

A line is written as each phase of a test ends, so a crash loses nothing.
"""

from __future__ import annotations

import json
import os
import uuid
from typing import Any

_FOLDER = "CUSEAM_RESULTS"
# Set while a session records. Workers report through it, and the sessions that its tests start
# may be meant to fail.
_RECORDING = "CUSEAM_RESULTS_RECORDING"
_MOST_TEXT = 1 << 16

# Taken now, because tests replace them with mocks.
_open, _write, _close = os.open, os.write, os.close


def _message(report: Any) -> str:
    if report.skipped and hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail}"
    if isinstance(report.longrepr, tuple):
        return str(report.longrepr[-1])
    crash = getattr(report.longrepr, "reprcrash", None)
    return str(crash.message) if crash else str(report.longreprtext).rpartition("\n")[2]


class _Recorder:
    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, f"pytest-{uuid.uuid4().hex}.jsonl")

    def _write(self, **fields: object) -> None:
        # Opened each time, because tests close descriptors that they do not know.
        file = _open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
        _write(file, (json.dumps(fields, ensure_ascii=False) + "\n").encode(errors="replace"))
        _close(file)

    def _record(self, report: Any, *, is_last: bool) -> None:
        self._write(
            name=report.nodeid,
            result=report.outcome,
            seconds=getattr(report, "duration", 0),
            message="" if report.passed else _message(report)[:_MOST_TEXT],
            failure=report.longreprtext[-_MOST_TEXT:] if report.failed else "",
            output=(report.capstdout + report.capstderr)[-_MOST_TEXT:] if is_last else "",
            finished=is_last,
        )

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._record(report, is_last=True)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write(name=nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._record(report, is_last=report.when not in ("setup", "call"))

    def pytest_unconfigure(self) -> None:
        os.environ.pop(_RECORDING, None)


def pytest_configure(config: Any) -> None:
    folder = os.environ.get(_FOLDER, "")
    if os.access(folder, os.W_OK) and os.environ.get(_RECORDING) != folder:
        os.environ[_RECORDING] = folder
        # A GoogleTest program that a test starts may be meant to fail.
        if folder in os.environ.get("GTEST_OUTPUT", ""):
            del os.environ["GTEST_OUTPUT"]
        config.pluginmanager.register(_Recorder(folder))
