"""usage: numba_suite.py [MODULE...]

Runs numba-cuda's own cudadrv and cudapy tests, each module in a process of its own. Lists the tests
that fail, and fails unless 95% of those that do not skip pass. It is also their pytest plug-in.
"""

import collections
import concurrent.futures
import os
import pathlib
import pkgutil
import subprocess
import sys
import tempfile
from xml.etree import ElementTree

import pytest


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    """numba-cuda's wheel leaves out the conftest.py that has this."""
    request.cls._dump_failed_filechecks = False


def all_modules():
    from numba.cuda.tests import cudadrv, cudapy

    for package in cudadrv, cudapy:
        for module in pkgutil.iter_modules(package.__path__):
            if module.name.startswith("test_"):
                yield f"{package.__name__}.{module.name}"


def run(module):
    """Gives each test's name, outcome and message."""
    here = pathlib.Path(__file__).resolve()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-B", "-m", "pytest", "--import-mode=importlib", "-p", here.stem]
        command += ["-o", "consider_namespace_packages=true", "--junit-xml=results.xml"]
        command = ["timeout", "1200", *command, "--pyargs", module]
        path = f"{pathlib.Path(sys.executable).parent}:{os.environ['PATH']}"
        environment = os.environ | {"PYTHONPATH": str(here.parent), "PATH": path}
        ended = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, check=False
        )
        results = pathlib.Path(folder, "results.xml")
        if not results.exists():
            return [(module, "failed", f"the process ended with {ended.returncode}")]
        tests = []
        for case in ElementTree.parse(results).iter("testcase"):
            faults = case.findall("failure") + case.findall("error")
            skipped = case.find("skipped") is not None
            outcome = "failed" if faults else "skipped" if skipped else "passed"
            message = faults[0].get("message", "").split("\n")[0] if faults else ""
            tests.append((f"{module}.{case.get('name')}", outcome, message))
        return tests


def main():
    counts = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for tests in pool.map(run, sys.argv[1:] or all_modules()):
            for name, outcome, message in tests:
                counts[outcome] += 1
                if outcome == "failed":
                    print(f"{name}: {message}", flush=True)
    share = counts["passed"] / (counts["passed"] + counts["failed"])
    print(f"{dict(counts)}: {share:.1%} of those that do not skip pass")
    return 0 if share >= 0.95 else 1


if __name__ == "__main__":
    sys.exit(main())
