#!/usr/bin/env python3
"""Gives each enumerator, numeric macro and structure field of NVIDIA's headers its first release.

fake_driver/profiles/declarations/README.md describes the tables.
"""

import argparse
import pathlib
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from c_declarations import Declaration, declarations_in

TABLES = pathlib.Path(__file__).parents[1] / "fake_driver/profiles/declarations"
HEADERS = {
    "cuda": ["cuda.h"],
    "runtime": ["driver_types.h", "surface_types.h", "texture_types.h"],
    "nvml": ["nvml.h"],
}
RENAMED_TYPES = {
    "CUdevSmResourceSplit_flags": "CUdevSmResourceSplitByCount_flags",
    "CUkernelNodeAttrID": "CUlaunchAttributeID",
    "CUstreamAttrID": "CUlaunchAttributeID",
    "cudaKernelNodeAttrID": "cudaLaunchAttributeID",
    "cudaStreamAttrID": "cudaLaunchAttributeID",
}
# 12.0 gave these names to newer numbers.
RENUMBERED = {
    "CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS",
    "CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR",
}
# The oldest cuda.h to be had is 11.6's. NVIDIA's Python bindings of 11.5 lack the second group,
# and the bindings that the cudarc crate generated from 11.4's header lack the first.
LATER_THAN_11_4 = {
    11050: r"CU_AD_FORMAT_([US]NORM_INT(8|16)X\d|BC\w+)",
    11060: "CUDA_ARRAY3D_DEFERRED_MAPPING|CU_TRSF_SEAMLESS_CUBEMAP"
    "|CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED"
    "|CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED",
}
LAST_OF_MAJOR = {11080: 12000, 12090: 13000}
ROW = re.compile(r"CUSEAM_(ENUMERATOR|MACRO|FIELD)\((.*), (\d+), k\w+\)")

Declarations = dict[str, Declaration]


@dataclass(frozen=True)
class Date:
    release: int
    basis: str


def name_of(release: int) -> str:
    return f"{release // 1000}.{release % 1000 // 10}"


def release_of(folder: pathlib.Path) -> int:
    found = re.search(
        r"#define CUDA_VERSION (\d+)", (folder / "cuda.h").read_text(errors="replace")
    )
    if not found:
        raise ValueError(f"{folder}/cuda.h does not define CUDA_VERSION")
    return int(found[1])


def read(folder: pathlib.Path, library: str) -> Declarations:
    text = "\n".join((folder / name).read_text(errors="replace") for name in HEADERS[library])
    found = (replace(it, type=RENAMED_TYPES.get(it.type, it.type)) for it in declarations_in(text))
    return {it.key: it for it in found}


def identity_of(declaration: Declaration) -> tuple[str, int] | str:
    """A driver sees an enumerator's number, so a new name for one is as old as the number."""
    if declaration.type and declaration.value is not None:
        return declaration.type, declaration.value
    return declaration.key


def dates_of(headers: dict[int, Declarations]) -> dict[Declaration, Date | None]:
    """None for what the oldest release has, and for a field that is as old as its structure."""
    dates: dict[tuple[str, int] | str, Date | None] = {}
    newest: Declarations = {}
    previous = None
    for release, declarations in sorted(headers.items()):
        older_types = {it.type for it in newest.values()}
        for it in declarations.values():
            date = None
            if previous is None:
                later = (at for at, names in LATER_THAN_11_4.items() if re.fullmatch(names, it.key))
                date = next((Date(at, "kInferred") for at in later), None)
            elif it.value is not None or it.type in older_types:
                is_next = release == LAST_OF_MAJOR.get(previous, previous + 10)
                date = Date(release, "kHeader" if is_next else "kInferred")
            dates.setdefault(identity_of(it), date)
        newest |= declarations
        previous = release
    return {it: dates[identity_of(it)] for it in newest.values()}


def row_of(it: Declaration, date: Date) -> str:
    if it.value is None:
        start = f"FIELD({it.type}, {it.name}"
    else:
        value = f"{it.value}" if it.value < 2**63 else f"{it.value - 2**64}"
        start = f"ENUMERATOR({it.type}, " if it.type else "MACRO("
        start += f"{it.name}, {value}"
    return f"CUSEAM_{start}, {date.release}, {date.basis})"


def write(folders: list[pathlib.Path], tables: pathlib.Path) -> None:
    for library, names in HEADERS.items():
        headers = {release_of(it): read(it, library) for it in folders if (it / names[0]).exists()}
        if not headers:
            raise ValueError(f"no folder has {names[0]}")
        dates = dates_of(headers)
        dated = [(it, date) for it, date in dates.items() if date]
        dated.sort(key=lambda row: (row[0].type, row[1].release))
        releases = " ".join(map(name_of, sorted(headers)))
        lines = [f"// Written by tools/date_declarations.py from {', '.join(names)}."]
        lines += [f"// Releases read: {releases}", *(row_of(*row) for row in dated)]
        lines += [f"#undef CUSEAM_{kind}" for kind in ("ENUMERATOR", "MACRO", "FIELD")]
        (tables / f"{library}.inc").write_text("\n".join(lines) + "\n")
        original = " ".join(sorted(it.key for it, date in dates.items() if not date))
        (tables / f"{library}_original.txt").write_text(textwrap.fill(original, 100) + "\n")


def first_releases(tables: pathlib.Path, library: str) -> dict[str, int]:
    firsts = dict.fromkeys((tables / f"{library}_original.txt").read_text().split(), 0)
    for kind, columns, release in ROW.findall((tables / f"{library}.inc").read_text()):
        first, second, *_ = columns.split(", ")
        key = {"MACRO": first, "ENUMERATOR": second, "FIELD": f"{first}::{second}"}[kind]
        firsts[key] = int(release)
    return firsts


def faults_in(folder: pathlib.Path, tables: pathlib.Path) -> Iterator[str]:
    """What one toolkit declares and the tables lack, or give to a later release."""
    release = release_of(folder)
    for library, names in HEADERS.items():
        if not (folder / names[0]).exists():
            continue
        firsts = first_releases(tables, library)
        for key in read(folder, library):
            if key not in firsts:
                yield f"{key} is in {name_of(release)} and is not dated"
            elif firsts[key] > release and key not in RENUMBERED:
                yield f"{key} is in {name_of(release)} and is dated {name_of(firsts[key])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("folders", type=pathlib.Path, nargs="+", help="each toolkit's headers")
    parser.add_argument("--tables", type=pathlib.Path, default=TABLES)
    options = parser.parse_args()
    try:
        if options.action == "write":
            write(options.folders, options.tables)
        # After writing, this finds a type that was renamed.
        if faults := [it for folder in options.folders for it in faults_in(folder, options.tables)]:
            sys.exit("\n".join(faults))
    except (OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
