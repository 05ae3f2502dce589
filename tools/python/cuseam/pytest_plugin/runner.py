"""Runs the tests that were placed on machines, and reports them as if they had run here."""

from __future__ import annotations

import contextlib
import faulthandler
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from cuseam.pytest_plugin import marker, messages
from cuseam.pytest_plugin.process import Ending, WorkerProcess
from cuseam.pytest_plugin.reports import Reports


@dataclass(frozen=True, eq=False)
class Host:
    """How to start a worker. Tests that follow each other on one host share that worker."""

    options: tuple[str, ...]  # Of `cuseam run`.
    targets: tuple[str, ...]  # What it collects.
    is_shared: bool
    crashes: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of_test(file: Path, options: tuple[str, ...], driver: str | None) -> Host:
        """One that no other test shares."""
        release = [f"--driver={driver}"] if driver else []
        return Host((*options, *release), (str(file),), is_shared=False)


@dataclass(frozen=True)
class Placement:
    host: Host
    key: str
    cases: list[str]  # What the test's function gave where it was first collected.
    mistake: str = ""


class Runner:
    def __init__(self, config: pytest.Config) -> None:
        self.placements: dict[pytest.Item, Placement] = {}
        self._config = config
        self._host: Host | None = None
        self._worker: WorkerProcess | None = None
        self._listing: messages.Listing | None = None
        self._cases: dict[str, list[str]] = {}
        self._is_busy = False

    def start(self, host: Host) -> messages.Listing | None:
        """Gives what the host's worker has collected, or None if it ended before that."""
        if host is not self._host:
            self.finish_if_running()
            # As in a matrix, a refused kernel is a failure, and the release is that of the run.
            defaults = ["--require-kernels"]
            if driver := os.environ.get("CUSEAM_DRIVER"):
                defaults.append(f"--driver={driver}")
            if os.environ.get("CUSEAM_TORCH_ON_HOST"):
                defaults.append("--torch-on-host")
            options = [*defaults, *host.options]
            self._worker = WorkerProcess(self._config, options, host.targets, host.crashes)
            self._host = host
            with self._busy():
                listing = self._receive()
            self._listing = listing if isinstance(listing, messages.Listing) else None
            self._cases = {it.key: it.cases for it in self._listing.tests} if self._listing else {}
        return self._listing

    @property
    def worker(self) -> WorkerProcess:
        assert self._worker
        return self._worker

    def finish(self) -> Ending:
        with self._busy():
            ending = self.worker.finish()
        self._host = self._worker = None
        return ending

    def finish_if_running(self) -> None:
        """For a worker that only collected, or whose run has been stopped."""
        if self._worker:
            self.finish()

    def _receive(self) -> object:
        message = self.worker.receive()
        if isinstance(message, messages.Exited):
            self.finish()
            pytest.exit(message.reason, message.status)
        return message

    @contextlib.contextmanager
    def _busy(self) -> Iterator[None]:
        """If an exception ends this, the worker is in the middle of something."""
        self._is_busy = True
        yield
        self._is_busy = False

    def _stop(self) -> None:
        if self._worker and self._is_busy:
            worker, self._host, self._worker = self._worker, None, None
            worker.interrupt()
        self.finish_if_running()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self._stop()

    def pytest_unconfigure(self) -> None:
        self._stop()  # xdist has us collect before the session has started.

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_timeout_set_timer(self, item: pytest.Item) -> bool | None:
        """The worker's own pytest-timeout times the test."""
        return True if item in self.placements else None

    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if item.get_closest_marker(marker.NAME):
            reason = "it was added after collection, or another plug-in runs the tests"
            pytest.fail(f"@pytest.mark.{marker.NAME} had no effect: {reason}", pytrace=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        if (placement := self.placements.get(item)) is None:
            return None
        faulthandler.cancel_dump_traceback_later()  # The worker has its own.
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        test = Reports(item)
        try:
            if placement.mistake:
                test.end("setup", "failed", placement.mistake)
            else:
                self._run(test, placement, self.placements.get(nextitem) if nextitem else None)
            test.tear_down_here(nextitem)
        finally:  # A failure still counts if the user then quits the debugger.
            for report in test.reports:
                item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def _run(self, test: Reports, placement: Placement, following: Placement | None) -> None:
        host = placement.host
        if (listing := self.start(host)) is None:
            return test.take_failure_to_start(self.finish())
        is_done = True
        if (cases := self._cases.get(placement.key)) is None:
            test.take_absence([] if host.is_shared else listing.problems)
        elif not host.is_shared and (unknown := set(cases).difference(placement.cases)):
            test.take_unknown_cases(sorted(unknown))
        else:
            next_key = following.key if following and following.host is host else None
            with self._busy():
                self.worker.send(messages.Run(placement.key, next_key))
                while (message := self._receive()) not in (None, messages.Done()):
                    test.take(message)
            is_done = message is not None
        if not is_done:
            test.take_crash(self.finish())
        elif following is None or following.host is not host:
            test.take_ending(self.finish(), host.is_shared)
