"""Turns what a worker said, and how it ended, into pytest's ordinary reports."""

from __future__ import annotations

import builtins
import contextlib
import time
import warnings
from typing import Any, Literal

import pytest

from cuseam._command import EXIT_FINDING, EXIT_SKIPPED, EXIT_USAGE
from cuseam.pytest_plugin import messages
from cuseam.pytest_plugin.process import Ending

_SAME_CASES = (
    "A test's parameters must be the same in every process. If they depend on the GPUs, give those "
    "with --cuda-options, so that tests are collected there."
)


class CuseamWarning(UserWarning):
    """What did not really run on a machine, and cuseam's other notes."""


class Reports:
    """The reports of one test, which wait until all that could fail it is known."""

    def __init__(self, item: pytest.Item) -> None:
        self.reports: list[pytest.TestReport] = []
        self._item = item
        self._phase: messages.Phase = "setup"
        self._phase_start = time.time()
        self._xfail_reason: str | None = None

    def take(self, message: object) -> None:
        match message:
            case messages.Entered():
                self._phase, self._phase_start = message.phase, time.time()
                if message.phase == "call":
                    self._xfail_reason = message.xfail_reason
            case messages.Reported():
                names = {"nodeid": self._item.nodeid, "location": self._item.location}
                self.reports.append(rebuild(self._item.config, message.report | names))
            case messages.Warned():
                record_warning(self._item.config, message, "runtest", self._item.nodeid)

    def take_failure_to_start(self, ending: Ending) -> None:
        if not ending.had_started and ending.status == EXIT_SKIPPED:
            self.end("setup", "skipped", self._skip("; ".join(ending.notes)))
        elif not ending.had_started and ending.status == EXIT_USAGE:
            self.end("setup", "failed", ending.errors.strip() or "cuseam refused the machine")
        else:
            headline = f"the test's process {ending.describe()} before the test began"
            self.end("setup", "failed", ending.explain(headline), ending.sections)

    def take_absence(self, problems: list[messages.SerialisedReport]) -> None:
        """`problems` are those of collecting the test's own file."""
        if problems:
            problem = rebuild(self._item.config, dict(problems[0]))
            self.end("setup", problem.outcome, problem.longrepr, problem.sections)
        else:
            self.end("setup", "failed", f"this test does not exist on its machine\n{_SAME_CASES}")

    def take_unknown_cases(self, keys: list[str]) -> None:
        names = ", ".join(key.partition("::")[2] for key in keys)
        headline = f"on its machine there is also {names}, which would never run"
        self.end("setup", "failed", f"{headline}\n{_SAME_CASES}")

    def take_crash(self, ending: Ending) -> None:
        text = ending.explain(f"the test's process {ending.describe()}")
        sections = [(f"{title} {self._phase}", content) for title, content in ending.sections]
        if self.reports and self.reports[-1].when == "teardown":
            self._fail(self.reports[-1], text)
        else:
            earlier = self.reports[-1].sections if self.reports else []
            self.end(self._phase, "failed", text, [*earlier, *sections])

    def take_ending(self, ending: Ending, is_shared: bool) -> None:
        """What a process did wrong is known only when it ends."""
        if ending.status == 0:
            for note in ending.notes:
                path, line, _ = self._item.location
                warned = messages.Warned(note, CuseamWarning.__name__, path, (line or 0) + 1)
                record_warning(self._item.config, warned, "runtest", self._item.nodeid)
            return
        if ending.status == EXIT_FINDING and ending.notes:
            what = "\n".join(ending.notes)
        else:
            what = ending.explain(f"the process {ending.describe()} after its last test")
        if is_shared:
            blame = "Any test that shared this process may be the cause. This one was the last."
            self._fail(self.reports[-1], f"{what}\n{blame}")
        elif failures := [it for it in self.reports if it.failed or _is_xfailed(it)]:
            failures[0].sections.append(("cuseam", what))
        else:
            calls = [it for it in self.reports if it.when == "call" and it.passed]
            self._fail((calls or self.reports)[-1], what)

    def end(
        self,
        phase: messages.Phase,
        outcome: Literal["failed", "skipped"],
        why: Any,
        sections: list[tuple[str, str]] | None = None,
    ) -> None:
        """Reports a phase, and the teardown, for a worker that could not."""
        report = self._add_report(phase, sections or [])
        if outcome == "failed" and isinstance(why, str):
            self._fail(report, why)
        else:
            report.outcome, report.longrepr = outcome, why
        if phase != "teardown":
            self._phase_start = time.time()
            self._add_report("teardown", sections or [])

    def tear_down_here(self, nextitem: pytest.Item | None) -> None:
        """Ends the fixtures of this process that the test before kept, taking this for their user."""
        item = self._item
        capture = item.config.pluginmanager.get_plugin("capturemanager")
        with capture.item_capture("teardown", item) if capture else contextlib.nullcontext():
            call = pytest.CallInfo.from_call(
                lambda: item.session._setupstate.teardown_exact(nextitem),
                "teardown",
                reraise=(KeyboardInterrupt, pytest.exit.Exception),
            )
        if call.excinfo:
            self._fail(self.reports[-1], str(call.excinfo.getrepr(style="short")))

    def _add_report(
        self, phase: messages.Phase, sections: list[tuple[str, str]]
    ) -> pytest.TestReport:
        item, now = self._item, time.time()
        report = pytest.TestReport(
            item.nodeid,
            item.location,
            dict.fromkeys(item.keywords, 1),
            "passed",
            None,
            phase,
            sections,
            duration=now - self._phase_start,
            start=self._phase_start,
            stop=now,
        )
        self.reports.append(report)
        return report

    def _fail(self, report: pytest.TestReport, text: str) -> None:
        if report.failed:
            report.sections.append(("cuseam", text))
        elif report.when == "call" and self._xfail_reason is not None:
            report.outcome, report.longrepr = "skipped", _failure(text)
            report.wasxfail = self._xfail_reason
        else:
            report.outcome, report.longrepr = "failed", _failure(text)
            vars(report).pop("wasxfail", None)

    def _skip(self, reason: str) -> tuple[str, int, str]:
        return str(self._item.path), (self._item.location[1] or 0) + 1, reason


def _is_xfailed(report: pytest.TestReport) -> bool:
    return report.skipped and hasattr(report, "wasxfail")


def _failure(text: str) -> Any:
    """The form that has a headline for summaries, and that xdist can carry."""
    call = pytest.CallInfo.from_call(lambda: pytest.fail(text, pytrace=False), "call")
    assert call.excinfo
    return call.excinfo.getrepr(style="value")


def rebuild(config: pytest.Config, report: messages.SerialisedReport) -> Any:
    return config.hook.pytest_report_from_serializable(config=config, data=report)


def record_warning(config: pytest.Config, warned: messages.Warned, when: str, nodeid: str) -> None:
    # The class may be one of the user's, which this process must not import.
    known = vars(builtins) | vars(pytest) | {CuseamWarning.__name__: CuseamWarning}
    category = known.get(warned.category, UserWarning)
    text = warned.text if warned.category in known else f"{warned.category}: {warned.text}"
    message = warnings.WarningMessage(text, category, warned.filename, warned.line)
    config.hook.pytest_warning_recorded.call_historic(
        kwargs={"warning_message": message, "when": when, "nodeid": nodeid, "location": None}
    )
