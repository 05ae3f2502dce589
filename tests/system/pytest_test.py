"""A matrix of a pytest suite."""

import json
import sys
import xml.etree.ElementTree as xml

import pytest

# NVIDIA's bindings look up every function when the first is called.
FLOORS = """
from cuda.bindings import driver as cu

SMS = cu.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM

def value(outcome):
    assert outcome[0] == 0
    return outcome[-1]

def setup_function():
    value(cu.cuInit(0))
    value(cu.cuCtxSetCurrent(value(cu.cuDevicePrimaryCtxRetain(0))))

def test_anywhere():
    value(cu.cuMemGetInfo())

def test_from_12_4():
    value(cu.cuDeviceGetDevResource(0, SMS))

def test_from_12_8():
    value(cu.cuStreamGetDevice(value(cu.cuStreamCreate(0))))

def test_from_13_1():
    value(cu.cuStreamGetDevResource(value(cu.cuStreamCreate(0)), SMS))
"""

ENDINGS = """
import os, pytest

@pytest.mark.parametrize("text", ["<b>&]]>"])
def test_fails(text):
    print("said \\x1b[0m" + text)
    assert not text

def test_skips():
    pytest.skip("not today")

@pytest.mark.xfail
def test_is_expected_to_fail():
    assert False

@pytest.fixture
def broken():
    yield
    raise RuntimeError("in tear-down")

def test_tears_down_badly(broken):
    pass

def test_passes():
    pass

def test_aborts():
    os.abort()
"""


def matrix(cuseam, folder, suite, options, pytest_options=()):
    (folder / "test_suite.py").write_text(suite)
    command = [sys.executable, "-B", "-m", "pytest", *pytest_options, "test_suite.py"]
    return cuseam.run("matrix", *options, "--", *command, cwd=folder)


def test_rows_break_where_tests_start_to_pass(cuseam, tmp_path):
    done = matrix(cuseam, tmp_path, FLOORS, ["--drivers", "12.0-13.5"])
    rows = [line.split()[:2] for line in done.stdout.splitlines()[1:-1] if line[0] != " "]
    assert rows == [
        ["12.0-12.3", "failed"],
        ["12.4-12.7", "failed"],
        ["12.8-13.0", "failed"],
        ["13.1-13.5", "passed"],
    ]
    for test, rows_failed in {
        "anywhere": 0,
        "from_12_4": 1,
        "from_12_8": 2,
        "from_13_1": 3,
    }.items():
        assert done.stdout.count(f"test_suite.py::test_{test}: ") == rows_failed
    assert "1 test failed; failed lookup: cuStreamGetDevResource\n" in done.stdout
    assert "Checkpoint" not in done.stdout


@pytest.mark.parametrize("options", [[], ["-n", "1"]], ids=["alone", "xdist"])
def test_each_ending_is_reported(cuseam, tmp_path, options):
    asked = ["--driver", "13.0", "--json", "--junit", "junit.xml"]
    tests = json.loads(matrix(cuseam, tmp_path, ENDINGS, asked, options).stdout)["runs"][0]["tests"]
    assert {test["name"].partition("::test_")[2]: test["result"] for test in tests} == {
        "fails[<b>&]]>]": "failed",
        "skips": "skipped",
        "is_expected_to_fail": "skipped",
        "tears_down_badly": "failed",
        "passes": "passed",
        "aborts": "failed",
    }
    case = xml.parse(tmp_path / "junit.xml").find("testsuite[@name='driver 13.0']/testcase")
    assert case.get("name") == "test_suite.py::test_fails[<b>&]]>]"
    assert "assert not '<b>&]]>'" in case.find("failure").text
    assert "said \\x1b[0m<b>&]]>" in case.find("system-out").text


def test_a_suite_that_cannot_be_imported_is_named(cuseam, tmp_path):
    done = matrix(cuseam, tmp_path, "import no_such_module", ["--driver", "13.0"])
    assert "test_suite.py: " in done.stdout
    assert "No module named 'no_such_module'" in done.stdout


def test_what_a_test_starts_is_part_of_that_test(cuseam, tmp_path):
    source = "#include <gtest/gtest.h>\nTEST(Child, Fails) { FAIL(); }"
    (tmp_path / "child.cc").write_text(source)
    child = tmp_path / "child"
    cuseam.need("/usr/bin/g++", f"{child}.cc", "-o", child, "-lgtest", "-lgtest_main", "-pthread")
    suite = "import subprocess\ndef test_child(): assert subprocess.call('./child') == 1"
    done = matrix(cuseam, tmp_path, suite, ["--driver", "13.0"])
    assert done.stdout.endswith("1 passed, 0 failed\n")


@pytest.mark.parametrize(("use", "is_blamed"), [("print(error)", False), ("raise", True)])
def test_a_symbol_is_blamed_only_if_the_test_failed_of_it(cuseam, tmp_path, use, is_blamed):
    suite = f"""
import ctypes

def test_probes():
    try:
        getattr(ctypes.CDLL("libm.so.6"), "no" + "such")
    except AttributeError as error:
        {use}
    assert 2 + 2 == 5
"""
    done = matrix(cuseam, tmp_path, suite, ["--driver", "13.0"])
    assert ("; undefined symbol nosuch" in done.stdout) == is_blamed
