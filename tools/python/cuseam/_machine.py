"""The fake machine that this process runs on."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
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
class Report:
    """What the processes on a machine have done wrong, or could not be shown to do right."""

    leaks: list[Leak]
    misuse: list[str]
    hangs: list[str]
    unmodelled: list[str]
    skipped_kernels: dict[str, int]
    incomplete: list[str]
    clean: bool  # Whether all of the above are empty.
    unfired_rules: list[str]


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
    return Report(**_fields_of(Report, found))


def _fields_of(kind: type[Any], values: dict[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(kind)}
