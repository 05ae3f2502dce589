"""What is installed, and the README's example."""

import base64
import hashlib
import importlib.metadata
import pathlib
import re
import shlex
import sys

import pytest

import cuseam

CHECKOUT = pathlib.Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (CHECKOUT / page).read_text(), re.DOTALL | re.MULTILINE
    )


def test_the_readmes_example_passes(project):
    (example,) = blocks("README.md", "python")
    (commands,) = [it for it in blocks("README.md", "sh") if it.startswith("pip install")]
    (project.folder / "test_example.py").write_text(example)
    runs = [line for line in commands.splitlines() if line.startswith("pytest")]
    assert runs
    for line in runs:
        done = project.command(*shlex.split(line, comments=True))
        assert done.returncode == 0, done.stdout
        assert f"= {line.partition('# ')[2]} in " in done.stdout


def test_the_manuals_examples_pass(project):
    (project.folder / "test_manual.py").write_text("\n".join(blocks("docs/python.md", "python")))
    assert set(project.pytest().outcomes.values()) == {"passed"}


def test_the_package_is_outside_the_checkout_and_as_recorded():
    assert cuseam.COMMAND.is_relative_to(sys.prefix)
    files = [file for file in importlib.metadata.files("cuseam") if file.hash]
    assert len(files) > 50
    for file in files:
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_binary()).digest())
        assert file.hash.value == digest.decode().rstrip("="), file


def test_the_command_has_the_packages_version_and_every_fake(project):
    version = importlib.metadata.version("cuseam")
    assert project.command("cuseam", "--version").stdout == f"cuseam {version}\n"
    done = project.command("cuseam", "matrix", "--gpus", "2xA100", "--", "nvidia-smi", "-L")
    assert re.search(r"^11\.4-\S+ +passed\n\d+ passed, 0 failed", done.stdout, re.MULTILINE), (
        done.stdout
    )


def test_the_script_leaves_nothing_of_python_in_the_command(project):
    project.environment = {"PATH": project.environment["PATH"]}
    words = ["run", "--", "sh", "-c", "grep SigIgn /proc/self/status; echo $LC_CTYPE; exit 7"]
    done = project.command("cuseam", *words)
    assert (done.returncode, done.stdout) == (7, project.command(cuseam.COMMAND, *words).stdout)


def test_there_is_no_machine_outside_a_run():
    with pytest.raises(cuseam.CuseamError, match="not under 'cuseam run'"):
        cuseam.Machine.current()
