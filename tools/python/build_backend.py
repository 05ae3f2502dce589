"""Lets pip build the wheel, by having Bazel build //:wheel. See PEP 517."""

import io
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip builds in a clone that it then deletes, so leave no server and no output base behind.
    with tempfile.TemporaryDirectory(prefix="cuseam-") as scratch:
        bazel = ["tools/bazel", "--batch", f"--output_base={scratch}/base"]
        subprocess.run([*bazel, "build", f"--symlink_prefix={scratch}/", "//:wheel"], check=True)
        (wheel,) = Path(scratch, "bin").glob("cuseam-*.whl")
        shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the files that git tracks. It builds the wheel for its metadata."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(folder)
        name = "-".join(wheel.split("-")[:2])
        with zipfile.ZipFile(Path(folder, wheel)) as archive:
            metadata = archive.read(f"{name}.dist-info/METADATA")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")
    with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as sdist:
        for path in filter(None, tracked):
            sdist.add(path, f"{name}/{path}")
        entry = tarfile.TarInfo(f"{name}/PKG-INFO")
        entry.size = len(metadata)
        sdist.addfile(entry, io.BytesIO(metadata))
    return f"{name}.tar.gz"
