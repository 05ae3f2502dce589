"""The driver releases that the fake can be, oldest first."""

load("//driver:releases.bzl", "RELEASE_ROWS")

RELEASES = [name for name, _, evidence in RELEASE_ROWS if evidence]

RUNTIME_RELEASES = [name for name in RELEASES if not name.startswith("11.")]
