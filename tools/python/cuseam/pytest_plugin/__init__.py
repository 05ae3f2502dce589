"""Runs pytest's tests on fake machines.

A process cannot change its driver. So a test that is placed on a machine runs in a *worker*, which
is another pytest under `cuseam run`, and this process reports what happened there.

    marker     what @pytest.mark.cuda_machine asks for
    marked     places the marked tests of an ordinary run
    releases   places every test, for --cuda-drivers
    runner     runs the tests that were placed, and
    reports    says how they went
    process    this side of a worker, and
    worker     the other, with
    messages   between them

PYTEST_DONT_REWRITE, since a worker imports this before pytest starts.
"""

from __future__ import annotations

import pytest

from cuseam import CuseamError, Machine
from cuseam.pytest_plugin import marker, messages
from cuseam.pytest_plugin.marked import MarkedTests
from cuseam.pytest_plugin.process import Origin
from cuseam.pytest_plugin.releases import Releases
from cuseam.pytest_plugin.runner import Runner


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    group = parser.getgroup("cuseam", "fake CUDA machines")
    group.addoption(
        "--cuda-drivers",
        metavar="LIST",
        help="Repeat the run on each of these driver releases: 12.0-12.4,12.8,stub, or all",
    )
    group.addoption(
        "--cuda-options",
        metavar="OPTIONS",
        action="append",
        default=[],
        help="Run every test on a fake machine, with these options of 'cuseam run': "
        '--cuda-options="--gpus 2xH100 --strict"',
    )
    # No hook comes sooner, and conftest.py may change it to suit a machine with no GPU.
    pluginmanager.register(Origin(), Origin.NAME)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", marker.HELP)
    if config.pluginmanager.has_plugin(messages.WORKER):
        return
    runner = Runner(config)
    config.pluginmanager.register(runner)
    if config.option.cuda_drivers is not None or config.option.cuda_options:
        config.pluginmanager.register(Releases(config, runner))
    else:
        config.pluginmanager.register(MarkedTests(runner))


@pytest.fixture(scope="session")
def cuda_machine() -> Machine:
    """The fake machine that the test runs on: its driver, its gpus and its report()."""
    try:
        return Machine.current()
    except CuseamError as error:
        cure = "mark the test with @pytest.mark.cuda_machine, or give --cuda-drivers"
        message = f"cuda_machine: {cure}: {error}"
    pytest.fail(message, pytrace=False)
