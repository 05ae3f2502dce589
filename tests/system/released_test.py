"""What the first release wrote. The files in released/ are its output: never edit them."""

import json
import pathlib
import shutil

import pytest

RELEASED = pathlib.Path(__file__).parent / "released"

COMMANDS = {
    "run.json": "run --report /dev/stdout --fail cuMemCreate=OUT_OF_MEMORY@99 -- ./habits leak",
    "matrix.json": "matrix --json --strict --drivers 12.2,12.8 -- ./habits leak",
    "audit.json": "audit --json --min-driver 12.0 habits",
}


def typed_keys(value, path=""):
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in typed_keys(item, f"{path}.{name}")}
    if isinstance(value, list):
        return {(path, list)} | {key for item in value for key in typed_keys(item, f"{path}[]")}
    return {(path, type(value))}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_report_keeps_every_key_with_its_type(cuseam, habits, tmp_path, name):
    shutil.copy(habits, tmp_path / "habits")
    stored = json.loads((RELEASED / name).read_text())
    today = json.loads(cuseam.run(*COMMANDS[name].split(), cwd=tmp_path).stdout)
    assert today["format"] == stored["format"]
    assert typed_keys(stored) - typed_keys(today) == set()


def test_a_recorded_machine_opens_and_is_recorded_alike(cuseam):
    stored = RELEASED / "machine.toml"
    again = cuseam.run("run", "--machine", stored, "--", cuseam.command, "record").stdout
    # No driver shows this setting, so a recording has the default of its day.
    assert again == stored.read_text().replace('kernels = "fail"', 'kernels = "run"')
