"""--cuda-drivers and --cuda-options: collects on each release, and places every test.

What a module does as it is imported depends on the driver, so this process imports none. Its
tests are stand-ins for those that the workers listed.
"""

from __future__ import annotations

import functools
import os
import pickle
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from cuseam._command import EXIT_SKIPPED, CuseamError, ask
from cuseam.pytest_plugin import marker, messages
from cuseam.pytest_plugin.names import labelled, unlabelled
from cuseam.pytest_plugin.reports import rebuild, record_warning
from cuseam.pytest_plugin.runner import Host, Placement, Runner

_XDIST_KEY = "cuseam_releases"

# The plug-ins that choose and order tests by their ids. The rest have had their turn in a worker,
# with the real tests. xdist sends its code to its workers under the last name.
_CHOOSERS = ("_pytest.", "xdist.", "__channelexec__")


@dataclass(frozen=True)
class _Release:
    driver: str
    host: Host
    listing: messages.Listing


class _ListedCollector(pytest.Collector):
    kind: str

    def collect(self) -> list[pytest.Item]:
        return []

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


class _ListedTest(pytest.Item):
    test: messages.Test
    driver: str

    def runtest(self) -> None:
        pytest.fail("another plug-in runs the tests, so --cuda-drivers cannot", pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        path, line, name = self.test.location
        return self.config.rootpath / path, line, labelled(name, self.driver)

    def __repr__(self) -> str:
        return f"<{self.test.chain[-1].kind} {self.name}>"


class Releases:
    def __init__(self, config: pytest.Config, runner: Runner) -> None:
        self._config = config
        self._runner = runner
        self._collectors: dict[messages.Node, pytest.Collector] = {}
        self._drivers = _parse_drivers(config.option.cuda_drivers)
        self._options = _parse_options(config.option.cuda_options, self._drivers)

    @functools.cached_property
    def _releases(self) -> list[_Release]:
        if given := getattr(self._config, "workerinput", {}).get(_XDIST_KEY):
            return list(pickle.loads(given))
        targets = tuple(unlabelled(str(it))[0] for it in self._config.args)
        # Backwards, so that the worker which is left is the first that is needed.
        releases = [self._collect(driver, targets) for driver in reversed(self._drivers)]
        releases = releases or [self._collect(None, targets)]
        if all(it.listing.usage_error and not it.listing.problems for it in releases):
            raise pytest.UsageError(releases[0].listing.usage_error)
        return releases[::-1]

    def _collect(self, driver: str | None, targets: tuple[str, ...]) -> _Release:
        """A collector that ends its process is an error, and the rest are collected without it."""
        options = (*self._options, f"--driver={driver}") if driver else self._options
        host = Host(options, targets, is_shared=True)
        while True:
            listing = self._runner.start(host)
            driver = self._runner.worker.driver or driver or "unknown"
            if listing:
                return _Release(driver, host, listing)
            culprit = self._runner.worker.collecting
            ending = self._runner.finish()
            text = ending.explain(f"the process {ending.describe()} while collecting")
            text += "".join(f"\n{title}:\n{content}" for title, content in ending.sections)
            if culprit and culprit not in host.crashes:
                host.crashes[culprit] = text
                continue
            report = pytest.CollectReport("", "failed", text, [])
            if not ending.had_started and ending.status == EXIT_SKIPPED:
                report = pytest.CollectReport("", "skipped", (".", 0, "; ".join(ending.notes)), [])
            hook, config = self._config.hook, self._config
            problem = hook.pytest_report_to_serializable(config=config, report=report)
            return _Release(driver, host, messages.Listing(problems=[problem]))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Collects once for all of xdist's workers."""
        node.workerinput[_XDIST_KEY] = pickle.dumps(self._releases)
        self._runner.finish_if_running()

    def pytest_report_header(self) -> str:
        drivers = [f"drivers {', '.join(self._drivers)}"] if self._drivers else []
        return "cuseam: " + "; ".join(filter(None, [*drivers, shlex.join(self._options)]))

    def pytest_collection(self, session: pytest.Session) -> bool:
        config = self._config
        # What fails to import on one release must not keep the others from running.
        config.option.continue_on_collection_errors = True
        config.option.markexpr = ""
        tests = self._list(session)
        everything: list[pytest.Item | pytest.Collector] = list(tests)
        config.hook.pytest_collectreport(
            report=pytest.CollectReport("", "passed", None, everything)
        )
        session.items = [it for it in tests if it.test.is_selected]
        if deselected := [it for it in tests if not it.test.is_selected]:
            config.hook.pytest_deselected(items=deselected)

        plugins = config.pluginmanager
        modules = {it: getattr(it, "__name__", type(it).__module__) for it in plugins.get_plugins()}
        others = [it for it, module in modules.items() if not module.startswith(_CHOOSERS)]
        choose = plugins.subset_hook_caller("pytest_collection_modifyitems", others)
        choose(session=session, config=config, items=session.items)
        session.testscollected = len(session.items)
        conftests = [it for it, module in modules.items() if module.endswith("conftest")]
        plugins.subset_hook_caller("pytest_collection_finish", conftests)(session=session)
        return True

    def _list(self, session: pytest.Session) -> list[_ListedTest]:
        tests: dict[tuple[str, str], _ListedTest] = {}
        for release in self._releases:
            self._report_collection(release)
            # Those that share the release's worker come first, so that it starts only once.
            for test in sorted(release.listing.tests, key=lambda it: it.request is not None):
                for driver in (test.request and test.request.drivers) or [release.driver]:
                    known = tests.get((test.key, driver))
                    if known is None or not known.test.is_selected:
                        tests[test.key, driver] = self._place(session, test, release, driver)
        if wanted := self._named_cases():
            if missing := [labelled(*it) for it in wanted if it not in tests]:
                raise pytest.UsageError(f"not found on those drivers: {', '.join(missing)}")
            return [item for case, item in tests.items() if case in wanted]
        return list(tests.values())

    def _named_cases(self) -> set[tuple[str, str]]:
        """The key and the release of each argument, if all are ids that have a release."""
        cases = set()
        for argument in self._config.args:
            name, driver = unlabelled(str(argument))
            if driver is None or self._config.option.pyargs:
                return set()
            path, _, rest = name.partition("::")
            cases.add(
                (f"{os.path.abspath(self._config.invocation_params.dir / path)}::{rest}", driver)
            )
        return cases

    def _report_collection(self, release: _Release) -> None:
        config, listing = self._config, release.listing
        reports = [rebuild(config, dict(problem)) for problem in listing.problems]
        if listing.usage_error:
            reports.append(pytest.CollectReport("", "failed", listing.usage_error, []))
        for report in reports:
            report.nodeid = labelled(report.nodeid or ".", release.driver)
            # xdist drops a report whose text it has seen.
            if isinstance(report.longrepr, tuple):
                path, line, reason = report.longrepr
                report.longrepr = (path, line, f"{reason} (driver {release.driver})")
            else:
                report.longrepr = f"{report.longrepr}\n(driver {release.driver})"
            config.hook.pytest_collectreport(report=report)
        for warned in listing.warnings:
            record_warning(config, warned, "collect", "")

    def _place(
        self, session: pytest.Session, test: messages.Test, release: _Release, driver: str
    ) -> _ListedTest:
        *ancestors, node = test.chain
        parent: pytest.Collector = session
        for ancestor in ancestors:
            if ancestor not in self._collectors:
                self._collectors[ancestor] = collector = _ListedCollector.from_parent(
                    parent, name=ancestor.name, nodeid=ancestor.nodeid, path=Path(ancestor.path)
                )
                collector.kind = ancestor.kind
            parent = self._collectors[ancestor]
        item = _ListedTest.from_parent(
            parent, name=labelled(node.name, driver), nodeid=labelled(node.nodeid, driver)
        )
        item.test, item.driver = test, driver
        item.extra_keyword_matches.update(test.keywords)
        for group in test.groups:
            item.add_marker(pytest.mark.xdist_group(group))

        host, mistake = release.host, ""
        if request := test.request:
            chosen = driver if request.drivers or self._drivers else None
            host = Host.of_test(item.path, (*self._options, *request.options), chosen)
            mistake = request.mistake
        self._runner.placements[item] = Placement(host, test.key, test.cases, mistake)
        return item


def _parse_drivers(text: str | None) -> list[str]:
    try:
        return [] if text is None else list(marker.releases_in(text))
    except CuseamError as error:
        raise pytest.UsageError(f"--cuda-drivers: {error}") from None


def _parse_options(texts: list[str], drivers: list[str]) -> tuple[str, ...]:
    """The command is the judge of its options."""
    try:
        options = tuple(word for text in texts for word in shlex.split(text))
        if "--" in options:
            raise CuseamError("it takes options, and no command")
        if options:
            oldest = [f"--driver={driver}" for driver in drivers[:1]]
            ask("run", *options, *oldest, "--", "/bin/true")
    except (CuseamError, ValueError) as error:
        raise pytest.UsageError(f"--cuda-options: {error}") from None
    return options
