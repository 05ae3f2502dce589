"""Test CUDA code against every driver release, on any machine, with no GPU.

PYTEST_DONT_REWRITE, since a worker imports this before pytest starts.
"""

from cuseam._command import COMMAND, CuseamError
from cuseam._machine import Leak, Machine, Report

__all__ = ["COMMAND", "CuseamError", "Leak", "Machine", "Report"]
