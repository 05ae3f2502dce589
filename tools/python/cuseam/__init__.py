"""Test CUDA code against every driver release, on any machine, with no GPU.

PYTEST_DONT_REWRITE, since a worker imports this before pytest starts.
"""

from cuseam._command import COMMAND, CuseamError
from cuseam._machine import Leak, Machine, MemoryAccess, Race, Report, UninitializedUse

__all__ = [
    "COMMAND",
    "CuseamError",
    "Leak",
    "Machine",
    "MemoryAccess",
    "Race",
    "Report",
    "UninitializedUse",
]
