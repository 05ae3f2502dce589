"""The fake machine that this process runs on."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any

from cuseam._command import ask


@dataclass(frozen=True)
class Leak:
    """A handle that was made and not yet released."""

    kind: str
    handle: str
    size: int
    call: str
    occurrence: int
    pid: int
    rank: int | None
    caller: str | None
    caller_line: str | None


@dataclass(frozen=True)
class MemoryAccess:
    """One side of a race, or the use of an undefined value."""

    kind: str
    by: str
    thread: str | None
    stream: str
    gpu: int
    line: str | None


@dataclass(frozen=True)
class Race:
    """Two accesses with no order between them, found by check="races"."""

    first: MemoryAccess
    second: MemoryAccess
    memory: str
    missing: str
    count: int


@dataclass(frozen=True)
class UninitializedUse:
    """A value that was never written, found by check="uninitialized"."""

    use: MemoryAccess
    memory: str
    origin: str
    count: int


@dataclass(frozen=True)
class Report:
    """What the processes on a machine have done wrong, or could not be shown to do right."""

    leaks: list[Leak]
    misuse: list[str]
    hangs: list[str]
    unmodelled: list[str]
    skipped_kernels: dict[str, int]
    incomplete: list[str]
    clean: bool  # Whether all but the unfired rules are empty.
    unfired_rules: list[str]
    races: list[Race] = field(default_factory=list)
    uninitialized: list[UninitializedUse] = field(default_factory=list)


@dataclass(frozen=True)
class Machine:
    driver: str  # "12.2", "stub" or "absent"
    gpus: str  # "2xH100"
    schedule: str

    @staticmethod
    def current() -> Machine:
        """Raises CuseamError outside `cuseam run`."""
        return Machine(**_fields_of(Machine, json.loads(ask("report"))))

    def report(self) -> Report:
        """The findings so far, of all the machine's processes."""
        return read_report()


def read_report() -> Report:
    found = json.loads(ask("report"))
    found["leaks"] = [Leak(**_fields_of(Leak, leak)) for leak in found["leaks"]]
    found["races"] = [_finding(Race, it, "first", "second") for it in found["races"]]
    found["uninitialized"] = [
        _finding(UninitializedUse, it, "use") for it in found["uninitialized"]
    ]
    return Report(**_fields_of(Report, found))


def _finding(kind: type[Any], values: dict[str, Any], *sides: str) -> Any:
    accesses = {it: MemoryAccess(**_fields_of(MemoryAccess, values[it])) for it in sides}
    return kind(**_fields_of(kind, values | accesses))


def _fields_of(kind: type[Any], values: dict[str, Any]) -> dict[str, Any]:
    return {it.name: values[it.name] for it in fields(kind)}
