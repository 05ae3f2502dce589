"""Sorts each trial by how its outcome on the fake compares with NVIDIA's."""

import math
import re

# Where the fake refuses what cuBLAS did not. Each is outside NVIDIA's manual, or is not modelled.
STRICTER = [
    r"gemv.*(transa=[39]|[mn]=-1|inc[xy]=0|lda=|batch=-1)",
    r"Zsyrk_v2 transa=2",
    r"Sgeam (alpha|beta)=None",
    r"GemmStridedBatchedEx .*batch=-1",
    r"LtMatmul .*batch=0",
    r"LtMatmul A=32F C=(16F|16BF|32I) compute=32F_FAST",
    r"LtMatmul A=E4M3 .*(scaleC|epilogue=(D.ELU|.ELU_AUX))",
]

# Where both succeed, with other values.
OTHER_VALUES = [
    r"ZtrsmBatched alpha=0 nan",  # Only here does cuBLAS let the 0 hide the NaN.
    r"LtMatmul .*epilogue=RELU_AUX\w* m=7",  # The bits of the mask that are past the last row.
    r"LtMatmul A=16F compute=16F epilogue=DGELU_BGRAD",  # cuBLAS sums in 16 bits.
]

# cuBLAS copied, and yet failed. The trial before it had failed too.
LAXER = [r"^SetMatrixAsync_64$"]


def is_close(one, other):
    """The sums may differ in the rounding of a function such as GELU."""
    pieces = [re.split(r"(?<==)(-?\d+\.\d+)", it) for it in (one, other)]
    return pieces[0][::2] == pieces[1][::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-5, abs_tol=0.002)
        for a, b in zip(pieces[0][1::2], pieces[1][1::2], strict=True)
    )


def has_succeeded(trial, outcome):
    return outcome.startswith("0 1 0" if trial.startswith("LtMatmul ") else "0")


def kind_of(trial, on_gpu, on_fake):
    if is_close(on_gpu, on_fake):
        return "the same"
    is_listed = lambda patterns: any(re.search(it, trial) for it in patterns)
    is_one_call = "=" in trial
    match has_succeeded(trial, on_gpu), has_succeeded(trial, on_fake):
        case False, False if is_one_call:
            return "a crash, refused" if on_gpu.startswith("SIG") else "refused otherwise"
        case True, False if is_listed(STRICTER):
            return "refused only here"
        case False, True if is_listed(LAXER):
            return "refused only there"
        case True, True if is_listed(OTHER_VALUES):
            return "other values"
    return "wrong"
