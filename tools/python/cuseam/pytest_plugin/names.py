"""How tests are named: to the user, and between processes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

import pytest

_LABELLED = re.compile(r"(.*)([-\[])driver-(\d+\.\d+|stub|absent)\]", re.DOTALL)


def labelled(name: str, driver: str) -> str:
    """test_a[driver-12.0], or test_a[3-driver-12.0], as with one more parameter."""
    return f"{name[:-1]}-driver-{driver}]" if name.endswith("]") else f"{name}[driver-{driver}]"


def unlabelled(name: str) -> tuple[str, str | None]:
    """Undoes `labelled`."""
    if not (match := _LABELLED.fullmatch(name)):
        return name, None
    return match[1] + ("]" if match[2] == "-" else ""), match[3]


def key_of(node: pytest.Item | pytest.Collector) -> str:
    """Unlike the node's id, this does not depend on which paths pytest was given."""
    return f"{node.path}::{node.nodeid.partition('::')[2]}"


def cases_among(nodes: Iterable[pytest.Item | pytest.Collector]) -> dict[str, list[str]]:
    """For the key of each test of one collector, those of all the tests that its function gave."""
    by_function = defaultdict(list)
    for node in nodes:
        if isinstance(node, pytest.Item):
            by_function[node.name.partition("[")[0]].append(key_of(node))
    return {key: cases for cases in by_function.values() for key in cases}
