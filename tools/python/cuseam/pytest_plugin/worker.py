"""The pytest under `cuseam run`, which collects for itself and then runs the tests it is given."""

from __future__ import annotations

import argparse
import contextlib
import fcntl
import os
import signal
import sys
import warnings
from collections.abc import Generator
from multiprocessing.connection import Connection
from multiprocessing.reduction import send_handle
from typing import Any, NoReturn

import pytest
from _pytest.skipping import xfailed_key

from cuseam._machine import read_report
from cuseam.pytest_plugin import marker, messages
from cuseam.pytest_plugin.names import cases_among, key_of

# Choosing tests by their ids, stopping early and writing reports are for the first process.
_OVERRIDES: dict[str, object] = {
    "keyword": "",
    "maxfail": 0,
    "collectonly": False,
    "cacheclear": False,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "stepwise_reset": False,
    "xmlpath": None,
    "pastebin": None,
    "log_file_mode": "a",
    "numprocesses": 0,  # pytest-xdist
    "looponfail": False,
    "htmlpath": None,  # pytest-html
    "report_log": None,  # pytest-reportlog
}


class _MuteReporter:
    """A terminal reporter with no hooks. What others write through it, as pdb does, still shows."""

    def __init__(self, reporter: object) -> None:
        self._reporter = reporter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reporter, name)


class Worker:
    def __init__(self, connection: Connection, job: messages.Job) -> None:
        self._connection = connection
        self._job = job
        self._config: pytest.Config
        self._tests: dict[str, pytest.Item] = {}  # Deselected ones too.
        self._cases: dict[str, list[str]] = {}
        self._listing: messages.Listing | None = messages.Listing()  # None once it is sent.

    def _send(self, message: object) -> None:
        with contextlib.suppress(ConnectionError):  # It is being interrupted.
            messages.send(self._connection, message)

    def _serialise(self, report: object) -> messages.SerialisedReport:
        hook, config = self._config.hook, self._config
        return dict(hook.pytest_report_to_serializable(config=config, report=report))

    # Starting

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None]:
        # pytest captures by now. With its files, the other side has what a crash left in them.
        self._config = early_config
        self._send(messages.Started(os.environ["CUSEAM_DRIVER"]))
        for stream in (1, 2):
            send_handle(self._connection, stream, os.getppid())
        early_options: argparse.Namespace = early_config.known_args_namespace
        vars(early_options).update(cov_report={"": None}, cov_fail_under=0)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None]:
        vars(config.option).update(_OVERRIDES, basetemp=self._job.temporary_folder)
        if self._job.xdist_input is not None:
            vars(config).update(workerinput=self._job.xdist_input, workeroutput={})
        config.args = self._job.targets
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self) -> None:
        plugins = self._config.pluginmanager
        for name in ("lfplugin", "nfplugin"):  # They would write the cache with other ids.
            plugins.set_blocked(name)
        if reporter := plugins.unregister(name="terminalreporter"):
            plugins.register(_MuteReporter(reporter), "terminalreporter")

    # Collecting

    @pytest.hookimpl(hookwrapper=True, specname="pytest_make_collect_report")
    def pytest_watch_collector(self, collector: pytest.Collector) -> Generator[None, Any]:
        self._send(messages.Collecting(key_of(collector)))
        outcome = yield
        self._send(messages.Collecting(None))
        if outcome.excinfo is None:
            self._cases |= cases_among(outcome.get_result().result)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> object:
        crash = self._job.crashes.get(key_of(collector))
        return pytest.CollectReport(collector.nodeid, "failed", crash, []) if crash else None

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._tests[key_of(item)] = item

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed and self._listing:
            self._listing.problems.append(self._serialise(report))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, Any]:
        outcome = yield
        error = outcome.excinfo[1] if outcome.excinfo else None
        if self._listing and (error is None or isinstance(error, pytest.UsageError)):
            listing, self._listing = self._listing, None
            usage_error = "\n".join(map(str, error.args)) if error else ""
            tests = self._describe_tests(session)
            self._send(messages.Listing(tests, listing.problems, listing.warnings, usage_error))

    def _describe_tests(self, session: pytest.Session) -> list[messages.Test]:
        keys = {item: key for key, item in self._tests.items()}
        selected = {item: keys.get(item) or key_of(item) for item in session.items}
        self._tests |= {key: item for item, key in selected.items()}  # A plug-in may add its own.
        return [
            _describe(item, key, self._cases.get(key, [key]), item in selected)
            for item, key in (selected | keys).items()
        ]

    # Running

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        with contextlib.suppress(EOFError, ConnectionResetError):
            while run := self._connection.recv():
                self._config.hook.pytest_runtest_protocol(
                    item=self._tests[run.key], nextitem=self._tests.get(run.next_key)
                )
                self._send(messages.Done())
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self) -> Generator[None]:
        self._send(messages.Entered("setup"))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        xfail = None if self._config.option.runxfail else item.stash.get(xfailed_key, None)
        self._send(messages.Entered("call", xfail.reason if xfail and not xfail.raises else None))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self) -> Generator[None]:
        self._send(messages.Entered("teardown"))
        yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # As the terminal would. It is here that a test fails for its subtests.
        self._config.hook.pytest_report_teststatus(report=report, config=self._config)
        self._send(messages.Reported(self._serialise(report)))

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage, when: str) -> None:
        it = warning_message
        warned = messages.Warned(str(it.message), it.category.__name__, it.filename, it.lineno)
        if when == "runtest":
            self._send(warned)
        elif when == "collect" and self._listing:
            self._listing.warnings.append(warned)

    # Ending

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # Ctrl-C comes from the terminal, and again from the other side. Fixtures need their time.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if isinstance(excinfo.value, pytest.exit.Exception):
            self._send(messages.Exited(excinfo.value.msg, excinfo.value.returncode))
        else:
            self._send(messages.Exited("KeyboardInterrupt", None))

    def pytest_unconfigure(self) -> None:
        self._send(messages.Closing(read_report().unmodelled))


def _describe(item: pytest.Item, key: str, cases: list[str], is_selected: bool) -> messages.Test:
    chain = item.listchain()[1:]
    if chain[0].path.is_dir():  # -k does not match the root's name.
        del chain[0]
    return messages.Test(
        key=key,
        chain=tuple(messages.Node(type(n).__name__, n.name, n.nodeid, str(n.path)) for n in chain),
        location=item.location,
        keywords=(*item.listextrakeywords(), *(mark.name for mark in item.iter_markers())),
        groups=tuple(
            str(mark.args[0] if mark.args else mark.kwargs.get("name", "default"))
            for mark in item.iter_markers("xdist_group")
        ),
        cases=cases,
        request=marker.request_of(item),
        is_selected=is_selected,
    )


def _die_with(lifeline: int) -> None:
    """Has the kernel kill this process when the pipe's other end closes, even if a test hangs."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def main(channel: int, lifeline: int) -> NoReturn:
    for descriptor in (channel, lifeline):
        os.set_inheritable(descriptor, False)
    _die_with(lifeline)
    connection = Connection(channel)
    job: messages.Job = connection.recv()
    sys.argv = job.argv
    worker = Worker(connection, job)
    worker.__name__ = messages.WORKER  # type: ignore[attr-defined]  # pluggy registers it so.
    status = pytest.main(job.argv[1:], plugins=[*job.plugins, worker])
    # Tests have told their own outcomes. This leaves status 1 to mean a finding of cuseam's.
    is_broken = status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR)
    sys.exit(status if is_broken else 0)
