"""The driver releases that the fake can be, oldest first."""

RELEASES = ["11.4", "12.0", "12.1", "12.2", "12.3", "12.4", "12.5", "12.6", "12.7", "12.8", "12.9", "13.0", "13.1", "13.2"]

RUNTIME_RELEASES = RELEASES[1:]
