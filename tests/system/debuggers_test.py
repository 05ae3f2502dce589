"""Sanitizers, debug information, valgrind and gdb work under the launcher."""

import json
import subprocess

import pytest
from conftest import HABITS

GCC = ("/usr/bin/g++",)
CLANG = ("clang-22", "--driver-mode=g++", "--gcc-toolchain=/usr")
SANITIZED = [
    *[(*GCC, f"-fsanitize={it}") for it in ("address", "thread", "leak", "undefined")],
    *[(*CLANG, f"-fsanitize={it}") for it in ("address", "thread", "memory", "leak", "undefined")],
    *[(*it, "-fno-sanitize-recover=all", "-fsanitize=address,undefined") for it in (GCC, CLANG)],
]


def name_of(compiler):
    return compiler[0].rpartition("/")[2] + compiler[-1]


@pytest.fixture(params=SANITIZED, ids=name_of)
def sanitized(request, cuseam):
    program = cuseam.build(*request.param)
    stub = {"LD_LIBRARY_PATH": str(cuseam.folder / "cuseam/lib/cuseam/stub")}
    # With no name, the program exits with 2. Old sanitizers do not start on some kernels.
    if subprocess.run([program], env=stub, capture_output=True, check=False).returncode != 2:
        pytest.skip("this sanitizer does not start here, even without cuseam")
    return program


def test_a_sound_program_passes(cuseam, sanitized):
    done = cuseam.run("run", "--strict", "--", sanitized, "clean")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_matrix_passes_too(cuseam, sanitized):
    done = cuseam.run("matrix", "--drivers", "12.0,13.0", "--", sanitized, "clean")
    assert done.stdout.endswith("2 passed, 0 failed\n")


def test_a_sweep_finds_the_crash(cuseam, sanitized):
    done = cuseam.run("sweep", "--ignore", "leaks", "--", sanitized, "trust")
    assert done.stdout.startswith("cuMemAllocHost=OUT_OF_MEMORY@1: crash: ")
    assert done.stdout.endswith(" 1 finding\n")


@pytest.mark.parametrize("compiler", [(*GCC, "-O0"), (*GCC, "-O2"), (*CLANG, "-O2")], ids=name_of)
def test_a_leak_has_its_callers_line(cuseam, compiler):
    line = HABITS.read_text().partition("// The leak.")[0].count("\n") + 1
    done = cuseam.run("run", "--report", "/dev/stdout", "--", cuseam.build(*compiler), "leak")
    [leak] = json.loads(done.stdout)["leaks"]
    assert leak["caller"] == "habits::Leak()"
    assert leak["caller_line"].endswith(f"habits.cc:{line}")


def test_a_thread_may_have_a_small_stack(cuseam, habits):
    assert cuseam.run("run", "--strict", "--", habits, "small-thread").returncode == 0


def test_valgrind_finds_only_the_programs_errors(cuseam, habits):
    valgrind = ["valgrind", "--quiet", "--error-exitcode=9"]
    cuseam.need(*valgrind, "true")
    for program in (["true"], [habits, "clean"]):
        done = cuseam.run("run", "--strict", "--", *valgrind, *program)
        assert done.returncode == 0, done.stderr
    done = cuseam.run("run", "--fail", "cuMemAllocHost=2", "--", *valgrind, habits, "trust")
    assert "Invalid write of size 4" in done.stderr


def test_gdb_stops_in_the_program(cuseam, habits):
    gdb = ["gdb", "-nx", "-batch", "-ex", "run"]
    cuseam.need(*gdb, "/bin/true")
    done = cuseam.run("run", "--", *gdb, "-ex", "backtrace", "--args", habits, "read-device")
    assert "SIGSEGV" in done.stdout
    assert "habits::ReadDeviceMemory ()" in done.stdout
