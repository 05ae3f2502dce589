"""Starts a worker under `cuseam run`, talks to it, and makes sure that it ends."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.reduction import recv_handle
from pathlib import Path
from typing import IO

import pytest

from cuseam._command import COMMAND, EXIT_TIMED_OUT
from cuseam.pytest_plugin import messages

# -c puts the current folder first on the path. Ours takes its place, before what the run adds.
_BOOTSTRAP = """
import sys
sys.path[:] = dict.fromkeys(sys.argv[3:] + [it for it in sys.path if it])
from cuseam.pytest_plugin.worker import main
main(int(sys.argv[1]), int(sys.argv[2]))
"""

_MOST_OUTPUT = 1 << 20
_POLL_SECONDS = 0.2
_SECONDS_TO_NOTICE_CTRL_C = 0.5
_SECONDS_TO_TEAR_DOWN = 10


class Origin:
    """How this process was started, which is how its workers are."""

    NAME = "cuseam-origin"

    def __init__(self) -> None:
        self.path = list(sys.path)
        self.environment = dict(os.environ)
        # A matrix around this run hears of each test from this process alone.
        results = self.environment.pop("CUSEAM_RESULTS", None)
        if results and results in self.environment.get("GTEST_OUTPUT", ""):
            del self.environment["GTEST_OUTPUT"]


@dataclass(frozen=True)
class Ending:
    status: int  # Of `cuseam run`. Negative for a signal.
    had_started: bool
    errors: str  # Standard error, less what pytest captured.
    unmodelled: list[str]
    sections: list[tuple[str, str]]  # What was captured and never reported.

    @property
    def notes(self) -> list[str]:
        """What cuseam has to say of the run."""
        lines = self.errors.splitlines()
        said = [line.removeprefix("cuseam: ") for line in lines if line.startswith("cuseam: ")]
        return said + [f"not modelled: {what}" for what in self.unmodelled]

    def describe(self) -> str:
        if self.status < 0:
            known = {it.value: it.name for it in signal.Signals}
            return f"crashed with {known.get(-self.status, f'signal {-self.status}')}"
        if self.status == EXIT_TIMED_OUT:
            return "timed out"
        return f"ended with status {self.status}"

    def explain(self, headline: str) -> str:
        details = [self.errors.strip(), *(f"not modelled: {it}" for it in self.unmodelled)]
        return "\n".join(filter(None, [headline, *details]))


class WorkerProcess:
    def __init__(
        self,
        config: pytest.Config,
        options: Sequence[str],
        targets: Sequence[str],
        crashes: dict[str, str],
    ) -> None:
        self.driver: str | None = None  # Known once it has started.
        self.collecting: str | None = None
        self._captures: list[IO[bytes]] = []
        self._unmodelled: list[str] = []
        self._is_captured = config.option.capture == "fd"
        self._resources = contextlib.ExitStack()
        self._errors = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

        origin = config.pluginmanager.get_plugin(Origin.NAME)
        assert isinstance(origin, Origin)
        self._connection, its_connection = multiprocessing.Pipe()
        its_lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
        descriptors = (its_connection.fileno(), its_lifeline.fileno())
        flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
        python = [sys.executable, *flags, "-c", _BOOTSTRAP, *map(str, descriptors), *origin.path]
        with its_connection, its_lifeline, _real_input(config):
            self._launcher = subprocess.Popen(
                [COMMAND, "run", *options, "--", *python],
                cwd=config.invocation_params.dir,
                env=origin.environment | _coverage_variables(config),
                stderr=None if config.option.capture == "no" else self._errors,
                pass_fds=descriptors,
            )
        self.send(_job(config, targets, crashes))

    def send(self, message: messages.Job | messages.Run | None) -> None:
        with contextlib.suppress(ConnectionError):  # `receive` finds that it has gone.
            messages.send(self._connection, message)

    def receive(self) -> object:
        """The next message that is not about the process itself. None if that has ended."""
        while True:
            match message := self._next_message():
                case messages.Started():
                    self.driver = message.driver
                    self._captures = [self._receive_file(), self._receive_file()]
                case messages.Collecting():
                    self.collecting = message.key
                case messages.Closing():
                    self._unmodelled = message.unmodelled
                case _:
                    return message

    def finish(self) -> Ending:
        """Lets it end its session, if it still has one."""
        self.send(None)
        while self.receive() is not None:
            pass
        status = self._launcher.wait()
        captured = zip(("stdout", "stderr"), self._captures, strict=False)
        sections = [
            (f"Captured {name}", _tail(file)) for name, file in captured if self._is_captured
        ]
        ending = Ending(
            status,
            self.driver is not None,
            _tail(self._errors),
            self._unmodelled,
            [(title, text) for title, text in sections if text],
        )
        self._close()
        return ending

    def interrupt(self) -> None:
        """Stops it as Ctrl-C would, which it may have had from the terminal already."""
        try:
            self._connection.close()
            if not self._ends_within(_SECONDS_TO_NOTICE_CTRL_C):
                self._launcher.send_signal(signal.SIGINT)
                self._ends_within(_SECONDS_TO_TEAR_DOWN)
        finally:
            self._close()

    def _close(self) -> None:
        self._connection.close()
        self._lifeline.close()  # This kills the worker, and the launcher then cleans up.
        if not self._ends_within(_SECONDS_TO_TEAR_DOWN):
            self._launcher.kill()
            self._launcher.wait()
        self._resources.close()

    def _ends_within(self, seconds: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._launcher.wait(seconds)
        return self._launcher.returncode is not None

    def _next_message(self) -> object:
        # A child that the test forked may hold the connection open after the worker has gone.
        while not self._connection.poll(_POLL_SECONDS):
            if self._launcher.poll() is not None and not self._connection.poll():
                return None
        try:
            return self._connection.recv()
        except (EOFError, OSError):
            return None

    def _receive_file(self) -> IO[bytes]:
        return self._resources.enter_context(open(recv_handle(self._connection), "rb"))


@contextlib.contextmanager
def _real_input(config: pytest.Config) -> Iterator[None]:
    """For a debugger in the worker. Between tests, pytest gives back only the output."""
    capture = config.pluginmanager.get_plugin("capturemanager")
    if capture:
        capture.suspend_global_capture(in_=True)
    try:
        yield
    finally:
        if capture:
            capture.resume_global_capture()
            capture.suspend_global_capture()


def _tail(file: IO[bytes]) -> str:
    size = os.fstat(file.fileno()).st_size
    start = max(0, size - _MOST_OUTPUT)
    return os.pread(file.fileno(), size - start, start).decode(errors="replace")


def _job(config: pytest.Config, targets: Sequence[str], crashes: dict[str, str]) -> messages.Job:
    # Workers that chose folders for themselves would delete each other's.
    folders: pytest.TempPathFactory | None = getattr(config, "_tmp_path_factory", None)
    return messages.Job(
        argv=[sys.argv[0], *map(str, config.invocation_params.args)],
        plugins=[it for it in config.invocation_params.plugins or () if isinstance(it, str)],
        targets=list(targets),
        temporary_folder=str(folders.mktemp("cuseam")) if folders else None,
        xdist_input=getattr(config, "workerinput", None),
        crashes=crashes,
    )


def _coverage_variables(config: pytest.Config) -> dict[str, str]:
    """Has pytest-cov write a worker's data where its own copy in this process will find it."""
    controller = getattr(config.pluginmanager.get_plugin("_cov"), "cov_controller", None)
    if controller is None:
        return {}
    data_file = Path(config.invocation_params.dir, controller.cov.config.data_file)
    return {"COVERAGE_FILE": f"{data_file}.cuseam-{os.urandom(8).hex()}"}
