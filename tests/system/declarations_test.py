"""tools/date_declarations.py: the tables have every name of the pinned toolkit's headers."""

import os
import pathlib
import shutil
import subprocess
import sys

import pytest

TOOL = pathlib.Path(__file__).parents[2] / "tools/date_declarations.py"
INCLUDE = pathlib.Path(os.environ["CUDA_INCLUDE"])


def date(*words):
    return subprocess.run(
        [sys.executable, "-B", TOOL, *words], capture_output=True, text=True, check=False
    )


def test_no_name_of_the_toolkit_is_undated():
    assert all((INCLUDE / name).exists() for name in ["cuda.h", "driver_types.h", "nvml.h"])
    checked = date("check", INCLUDE)
    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("CU_LIMIT_MAX\n", "CU_LIMIT_NOVEL = 77, CU_LIMIT_MAX\n", "CU_LIMIT_NOVEL"),
        (
            "#define CU_TRSF_SRGB",
            "#define CU_TRSF_NOVEL 0x80\n#define CU_TRSF_SRGB",
            "CU_TRSF_NOVEL",
        ),
        ("size_t maxSize;", "size_t maxSize, novel;", "CUmemPoolProps::novel"),
    ],
)
def test_a_new_name_is_found(tmp_path, old, new, name):
    header = (INCLUDE / "cuda.h").read_text()
    assert old in header
    (tmp_path / "cuda.h").write_text(header.replace(old, new))
    checked = date("check", tmp_path)
    assert checked.returncode == 1
    assert [line.split()[0] for line in checked.stderr.splitlines()] == [name]


def test_a_date_that_is_too_late_is_found(tmp_path):
    (tmp_path / "cuda.h").write_text(
        "#define CUDA_VERSION 12000\ntypedef enum { CU_CTX_SYNC_MEMOPS = 0x80 } CUctx_flags;\n"
    )
    assert date("check", tmp_path).stderr == "CU_CTX_SYNC_MEMOPS is in 12.0 and is dated 12.1\n"


def test_a_name_is_dated_by_its_first_header_and_a_gap_makes_that_inferred(tmp_path):
    releases = {
        12040: ("CU_A, CU_MAX", "int a; char reserved[8];"),
        12050: ("CU_A, CU_B = 1 << 3, CU_MAX", "int a; int b; char reserved[4];"),
        12080: ("CU_A, CU_ALIAS = CU_A, CU_B = 8, CU_C, CU_MAX", "int a; int b; char reserved[4];"),
    }
    for version, (enumerators, fields) in releases.items():
        folder = tmp_path / str(version)
        folder.mkdir()
        (folder / "cuda.h").write_text(
            f"#define CUDA_VERSION {version}\n"
            f"typedef enum CUe_enum {{ {enumerators} }} CUe; /* CU_Z, */\n"
            f"typedef struct CUs_st {{ {fields} }} CUs_v1;\n"
        )
        for name in ["driver_types.h", "surface_types.h", "texture_types.h", "nvml.h"]:
            shutil.copy(os.devnull, folder / name)
    assert date("write", *tmp_path.iterdir(), "--tables", tmp_path).returncode == 0
    lines = (tmp_path / "cuda.inc").read_text().splitlines()
    assert [line for line in lines if line.startswith("CUSEAM")] == [
        "CUSEAM_ENUMERATOR(CUe, CU_B, 8, 12050, kHeader)",
        "CUSEAM_ENUMERATOR(CUe, CU_C, 9, 12080, kInferred)",
        "CUSEAM_FIELD(CUs, b, 12050, kHeader)",
    ]


def test_a_folder_with_no_headers_is_bad_input(tmp_path):
    checked = date("check", tmp_path)
    assert checked.returncode == 2
    assert "cuda.h" in checked.stderr
