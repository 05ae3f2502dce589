"""Places each marked test of an ordinary run on a machine of its own."""

from __future__ import annotations

import copy
from collections.abc import Generator, Iterable, Iterator
from typing import Any, TypeVar

import pytest

from cuseam.pytest_plugin import marker
from cuseam.pytest_plugin.names import cases_among, key_of, labelled
from cuseam.pytest_plugin.runner import Host, Placement, Runner

_Node = TypeVar("_Node")


class MarkedTests:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._cases: dict[str, list[str]] = {}

    # This early, so that a release's id can be given on the command line, or to -k or --lf.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self) -> Generator[None, Any]:
        outcome = yield
        if outcome.excinfo is None:
            nodes = outcome.get_result().result
            self._cases |= cases_among(nodes)
            nodes[:] = self._placed(nodes)

    # And again, for the markers that a conftest.py adds.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        yield
        items[:] = self._placed(items)

    def _placed(self, nodes: Iterable[_Node]) -> Iterator[_Node | pytest.Item]:
        for node in nodes:
            if (
                isinstance(node, pytest.Item)
                and node not in self._runner.placements
                and (request := marker.request_of(node))
            ):
                yield from self._place(node, request)
            else:
                yield node

    def _place(self, item: pytest.Item, request: marker.Request) -> Iterator[pytest.Item]:
        key = key_of(item)
        for driver in request.drivers or [None]:
            case = _case_for(driver, item) if driver and request.is_parametrised else item
            host = Host.of_test(item.path, request.options, driver)
            cases = self._cases.get(key, [key])
            self._runner.placements[case] = Placement(host, key, cases, request.mistake)
            yield case


def _case_for(driver: str, item: pytest.Item) -> pytest.Item:
    """A copy with another name. pytest's own parameters would not reach unittest's tests."""
    case = copy.copy(item)
    vars(case).pop("location", None)
    name, nodeid = labelled(item.name, driver), labelled(item.nodeid, driver)
    pytest.Item.__init__(case, name, parent=item.parent, nodeid=nodeid)
    case.own_markers.extend(item.own_markers)
    case.keywords.update(item.keywords)
    case.extra_keyword_matches.update(item.extra_keyword_matches)
    return case
