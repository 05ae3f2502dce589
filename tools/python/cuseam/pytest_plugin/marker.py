"""What @pytest.mark.cuda_machine asks for, as options of `cuseam run`."""

from __future__ import annotations

import functools
import json
import os
from dataclasses import dataclass

import pytest

from cuseam._command import CuseamError, ask

NAME = "cuda_machine"
HELP = (
    f"{NAME}(driver=..., gpus=..., fail=[...], ...): run the test on a fake machine of its own. "
    "Each keyword is an option of 'cuseam run', and a list of drivers parametrises the test."
)

_RELEASE_KEYS = ("driver", "nvml", "runtime")


@dataclass(frozen=True)
class Request:
    options: tuple[str, ...] = ()
    drivers: tuple[str, ...] = ()
    is_parametrised: bool = False
    mistake: str = ""  # Why the marker cannot be followed.


@functools.cache
def releases_in(drivers: str) -> tuple[str, ...]:
    """The releases of a list such as "r535,12.8-newest", oldest first."""
    chosen = [] if drivers == "all" else ["--drivers", drivers]
    try:
        runs = json.loads(ask("matrix", *chosen, "--json", "--", "/bin/true"))["runs"]
    except CuseamError as error:
        raise CuseamError(str(error).removeprefix("--drivers: ")) from None
    return tuple(run["driver"] for run in runs)


def request_of(item: pytest.Item) -> Request | None:
    """Joins the markers of a test, its class and its module. For each keyword, the nearest wins."""
    marks = list(item.iter_markers(NAME))
    if not marks:
        return None
    settings = {key: value for mark in reversed(marks) for key, value in mark.kwargs.items()}
    try:
        if any(mark.args for mark in marks):
            raise CuseamError('it takes only keywords, as in driver="12.2"')
        return _request(settings)
    except CuseamError as error:
        return Request(mistake=f"@pytest.mark.{NAME}: {error}")


def _request(settings: dict[str, object]) -> Request:
    driver = settings.pop("driver", None)
    options = tuple(
        f"--{key.replace('_', '-')}={word}"
        for key, value in settings.items()
        for word in _words(key, value)
    )
    if driver is None:
        return Request(options)
    if not (words := _words("driver", driver)):
        raise CuseamError("the list of drivers is empty, so the test would never run")
    drivers = releases_in(",".join(words))
    return Request(options, drivers, isinstance(driver, list | tuple) or len(drivers) > 1)


def _words(key: str, value: object) -> list[str]:
    if value is None:
        return []
    return [_word(key, it) for it in (value if isinstance(value, list | tuple) else [value])]


def _word(key: str, value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and key in _RELEASE_KEYS:
        raise CuseamError(f'write {key}="{value}" in quotes, since the number 12.10 is 12.1')
    if not isinstance(value, str | int | float | os.PathLike) or "\0" in str(value):
        raise CuseamError(f"{key} takes text, a number, a path or a bool, and not {value!r}")
    return str(value)
