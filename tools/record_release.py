#!/usr/bin/env python3
"""Records what one of NVIDIA's libraries exports, or how a libcuda answers lookups.

Neither needs a GPU. The recordings' READMEs give the formats.
"""

import argparse
import ctypes
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator

PUBLIC_SYMBOL = re.compile(r"(cu[A-Z]|(__)?cuda|nvml[A-Z])\w*")
# From the toolkits' link stubs. A driver also exports a few symbols that are not public.
PUBLIC_LIBCUDA = (
    pathlib.Path(__file__).parents[1] / "tests/conformance/recordings/exports-libcuda.tsv"
)
RELEASES_READ = "# releases read: "
STILL_EXPORTED = "-"
STREAM_FLAGS = {"default": 0, "legacy": 1, "per_thread": 2}
UNWRITTEN = 99
STATUSES = {0: "ok", 1: "not_found", 2: "version_not_sufficient", UNWRITTEN: "-"}
VERSIONS = [1000 * major + 10 * minor for major in range(2, 14) for minor in range(10)]


def exports_of(library: pathlib.Path) -> set[str]:
    command = ["nm", "--dynamic", "--defined-only", "--format=posix", library.absolute().as_posix()]
    listing = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    symbols = (line.split()[0].partition("@")[0] for line in listing.splitlines())
    return set(filter(PUBLIC_SYMBOL.fullmatch, symbols))


def lookups_of(library: pathlib.Path) -> Iterator[str]:
    """A line for each name and stream flag, at each version where the answer changes."""
    libcuda = ctypes.CDLL(library.absolute().as_posix())
    public = {line.split("\t")[0] for line in PUBLIC_LIBCUDA.read_text().splitlines()[1:]}
    exports = exports_of(library) & public
    symbols = {ctypes.cast(libcuda[name], ctypes.c_void_p).value: name for name in exports}
    symbols[None] = "null"

    def ask(name: str, version: int, flags: int) -> str:
        function, status = ctypes.c_void_p(), ctypes.c_int(UNWRITTEN)
        arguments = name.encode(), ctypes.byref(function), version, ctypes.c_uint64(flags)
        if "cuGetProcAddress_v2" in exports:
            result = libcuda.cuGetProcAddress_v2(*arguments, ctypes.byref(status))
        else:
            result = libcuda.cuGetProcAddress(*arguments)
        return f"{result}\t{STATUSES[status.value]}\t{symbols[function.value]}"

    driver = ctypes.c_int()
    if (result := libcuda.cuDriverGetVersion(ctypes.byref(driver))) != 0:
        raise ValueError(f"cuDriverGetVersion gave {result}: a link stub answers no lookups")
    yield f"# cuDriverGetVersion={driver.value}"
    for name in sorted({symbol.partition("_")[0] for symbol in public}):
        for label, flags in STREAM_FLAGS.items():
            previous = None
            for version in VERSIONS:
                if (answer := ask(name, version, flags)) != previous:
                    yield f"{name}\t{label}\t{version}\t{answer}"
                previous = answer


def with_release(recording: list[str], release: str, exports: set[str]) -> Iterator[str]:
    """The lines of a recording of exports, once one more release has been read."""
    if not recording or not recording[0].startswith(RELEASES_READ):
        raise ValueError(f"a recording of exports starts with '{RELEASES_READ}'")
    read = recording[0].removeprefix(RELEASES_READ).split()
    holders: dict[str, set[str]] = {}
    for line in recording[1:]:
        symbol, first, last = line.split("\t")
        end = len(read) if last == STILL_EXPORTED else read.index(last) + 1
        holders[symbol] = set(read[read.index(first) : end]) - {release}
    if not exports & holders.keys():
        raise ValueError("the library has none of the recording's symbols")
    for symbol in exports:
        holders.setdefault(symbol, set()).add(release)

    read = sorted({*read, release}, key=lambda name: [int(part) for part in name.split(".")])
    yield RELEASES_READ + " ".join(read)
    for symbol, releases in sorted(holders.items()):
        if releases:
            first, last = min(releases, key=read.index), max(releases, key=read.index)
            yield f"{symbol}\t{first}\t{STILL_EXPORTED if last == read[-1] else last}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    lookups = commands.add_parser("lookups", help="print a driver's lookup-RELEASE.tsv")
    lookups.add_argument("library", type=pathlib.Path)
    exports = commands.add_parser("exports", help="add a release to a recording of exports")
    exports.add_argument("library", type=pathlib.Path)
    exports.add_argument("release", help="such as 13.3")
    exports.add_argument("recording", type=pathlib.Path)
    options = parser.parse_args()

    try:
        if options.command == "lookups":
            print("\n".join(lookups_of(options.library)))
        else:
            old = options.recording.read_text().splitlines()
            new = with_release(old, options.release, exports_of(options.library))
            options.recording.write_text("\n".join(new) + "\n")
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
