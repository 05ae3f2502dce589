"""tools/record_release.py, on the fake libraries, which answer as the recorded ones did."""

import pathlib
import subprocess
import sys

ROOT = pathlib.Path(__file__).parents[2]


def record(*words):
    command = [sys.executable, ROOT / "tools/record_release.py", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def library(cuseam, name):
    return cuseam.folder / "cuseam/lib/cuseam" / name


def test_lookups_come_out_as_recorded(cuseam):
    recorded = (ROOT / "tests/conformance/recordings/lookup-12.9.tsv").read_text().splitlines()
    names = {line.split("\t")[0] for line in recorded}
    lines = record("lookups", library(cuseam, "12.9/libcuda.so.1")).stdout.splitlines()
    assert [line for line in lines if line.split("\t")[0] in names] == recorded


def test_a_release_changes_only_the_symbols_that_came_or_went(cuseam, tmp_path):
    recording = tmp_path / "exports.tsv"
    recording.write_text("# releases read: 12.9\ncudaGone\t12.9\t-\ncudaMalloc\t12.9\t-\n")
    record("exports", library(cuseam, "13.0/libcudart.so.13"), "13.0", recording)
    assert {
        "# releases read: 12.9 13.0",
        "cudaFree\t13.0\t-",
        "cudaGone\t12.9\t12.9",
        "cudaMalloc\t12.9\t-",
    } <= set(recording.read_text().splitlines())


def test_the_wrong_library_is_refused_and_the_recording_kept(cuseam, tmp_path):
    recording = tmp_path / "exports.tsv"
    recording.write_text(before := "# releases read: 12.9\nnvmlInit\t12.9\t-\n")
    stub = library(cuseam, "stub/libcuda.so.1")
    assert "none of the recording's symbols" in record("exports", stub, "13.0", recording).stderr
    assert recording.read_text() == before
    assert "a link stub answers no lookups" in record("lookups", stub).stderr
