"""Keeps JAX from computing on the CPU in silence where it would have used a GPU.

JAX looks for a GPU in /dev, where the fake has none, and so never asks the driver.
"""

import pkgutil
from typing import NoReturn

import jax  # type: ignore[import-not-found]
import jax.extend.backend  # type: ignore[import-not-found]
import jax_plugins  # type: ignore[import-not-found]


def _refuse() -> NoReturn:
    raise RuntimeError(
        "JAX cannot use the fake's GPUs. Set JAX_PLATFORMS=cpu, or use cuseam's --on-gpu"
    )


def initialize() -> None:
    """JAX calls this as it first needs a device, and would only log what it raised."""
    plugins = (it.name for it in pkgutil.iter_modules(jax_plugins.__path__))
    first_choice = (jax.config.jax_platforms or "cuda").split(",")[0]
    if first_choice in ("cuda", "gpu") and any(it.startswith("xla_cuda") for it in plugins):
        jax.extend.backend.register_backend_factory("cuseam", _refuse)
        jax.config.update("jax_platforms", "cuseam")
