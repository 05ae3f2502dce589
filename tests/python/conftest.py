"""A user's project, and the installed pytest to run in it."""

import os
import subprocess
import textwrap
import xml.etree.ElementTree as xml

import pytest

# Every suite begins with this. Nothing in it loads the driver.
PRELUDE = """
import ctypes, os, pathlib, signal, sys, time, unittest, warnings
import pytest

machine = pytest.mark.cuda_machine

def cuda():
    library = ctypes.CDLL("libcuda.so.1")
    assert library.cuInit(0) == 0
    return library

def ask(name):
    value = ctypes.c_int()
    assert getattr(cuda(), name)(ctypes.byref(value)) == 0
    return value.value

def version(): return ask("cuDriverGetVersion")
def count(): return ask("cuDeviceGetCount")
def crash(): ctypes.string_at(0)

def allocate():
    context, memory = ctypes.c_void_p(), ctypes.c_void_p()
    assert cuda().cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda().cuCtxSetCurrent(context) == 0
    return cuda().cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(256))

def launch():
    allocate()
    ptx = b".version 7.0\\n.target sm_70\\n.address_size 64\\n.visible .entry idle() { ret; }"
    module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
    assert cuda().cuModuleLoadData(ctypes.byref(module), ptx) == 0
    assert cuda().cuModuleGetFunction(ctypes.byref(kernel), module, b"idle") == 0
    return cuda().cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)

def note(text):
    with open("notes", "a") as file:
        print(text, file=file)
"""


class Result:
    def __init__(self, done, junit):
        self.status = done.returncode
        self.output = done.stdout
        cases = xml.parse(junit).iterfind(".//testcase[@name]") if junit.exists() else []
        self.cases = {it.get("name").removeprefix("test_").replace(".py", ""): it for it in cases}
        print(self.output)

    @property
    def outcomes(self):
        """By name: "passed", or what JUnit has of "failure", "error" and "skipped"."""
        kinds = ("failure", "error", "skipped")
        return {
            name: " ".join(it.tag for it in case if it.tag in kinds) or "passed"
            for name, case in self.cases.items()
        }

    def text(self, name):
        return "".join(it.get("message", "") + (it.text or "") for it in self.cases[name])


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}

    def write(self, source, name="test_suite.py"):
        (self.folder / name).write_text(PRELUDE + textwrap.dedent(source))

    def command(self, *words):
        return subprocess.run(words, timeout=300, check=False, **self._options())

    def start(self, *words):
        # A shell's background jobs ignore Ctrl-C, and so would their children.
        words = ("env", "--default-signal=INT", *words)
        return subprocess.Popen(words, start_new_session=True, **self._options())

    def pytest(self, *words, under=()):
        junit = self.folder / "junit.xml"
        junit.unlink(missing_ok=True)
        done = self.command(*under, "pytest", f"--junitxml={junit}", "-ojunit_logging=all", *words)
        return Result(done, junit)

    @property
    def notes(self):
        file = self.folder / "notes"
        return file.read_text().splitlines() if file.exists() else []

    def _options(self):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return {"cwd": self.folder, "env": self.environment, **streams}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(params=[[], ["-n", "2"]], ids=["alone", "xdist"])
def workers(request):
    return request.param
