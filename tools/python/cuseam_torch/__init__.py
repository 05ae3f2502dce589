"""--torch-on-host: PyTorch's CPU code computes its CUDA operators, over the fake's memory.

Each operator's kernel for the CUDA dispatch key is replaced. So all that is above that key is as on
a GPU, in every thread: autograd, autocast, dispatch modes, the compiler and the choice of back ends.
"""

import os


def install() -> None:
    """The entry point that `import torch` calls last."""
    if os.environ.get("CUSEAM_TORCH_ON_HOST"):
        from .registration import replace_kernels

        replace_kernels()
