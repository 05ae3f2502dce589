"""The archive, unpacked where any user can read it, and programs to run under it."""

import os
import pathlib
import shutil
import subprocess
import tempfile

import pytest

HABITS = pathlib.Path(__file__).parents[1] / "harness/habits.cc"


class Installation:
    def __init__(self, folder):
        self.folder = folder
        self.command = folder / "cuseam/bin/cuseam"

    def run(self, *words, before=(), **options):
        return subprocess.run(
            [*before, self.command, *words],
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            **{"cwd": self.folder, **options},
        )

    def build(self, compiler="/usr/bin/g++", *flags):
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        program = self.folder / "".join(["habits-", os.path.basename(compiler), *flags[-1:]])
        if not program.exists():
            stub = self.folder / "cuseam/lib/cuseam/stub/libcuda.so.1"
            options = ["-std=c++17", "-g", "-pthread", "-isystem", os.environ["CUDA_INCLUDE"]]
            subprocess.run([compiler, *options, *flags, HABITS, stub, "-o", program], check=True)
        return program

    def need(self, *command):
        """Skips the test unless the command works here without cuseam."""
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        tried = subprocess.run(command, capture_output=True, text=True, cwd="/", check=False)
        if tried.returncode != 0:
            pytest.skip(f"{command[0]} does not work here: {tried.stderr.strip()[:200]}")


@pytest.fixture(scope="session")
def cuseam():
    # Sandboxes replace /tmp.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        os.chmod(name, 0o755)
        subprocess.run(["tar", "-C", name, "-xf", os.environ["CUSEAM_ARCHIVE"]], check=True)
        yield Installation(pathlib.Path(name))


@pytest.fixture(scope="session")
def habits(cuseam):
    return cuseam.build()
