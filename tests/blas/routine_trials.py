"""Each routine in each type, with each argument varied, and then with several at once."""

import ctypes
import functools
import itertools
import math
import random

from device import (
    BEFORE,
    COMPUTE,
    FORMATS,
    Buffer,
    Long,
    Pointer,
    blas,
    decode,
    described,
    must,
    outcome,
    pointers,
    scalar,
)

LETTERS = {"S": "32F", "D": "64F", "C": "C32F", "Z": "C64F", "H": "16F"}
REAL = {"C32F": "32F", "C64F": "64F"}

PRODUCT = "transa transb m n k alpha A lda B ldb beta C ldc"
PRODUCTS = "transa transb m n k alpha A[] lda B[] ldb beta C[] ldc batch"
STRIDED = "transa transb m n k alpha A lda strideA B ldb strideB beta C ldc strideC batch"
DOT_EX = "n x xType incx y yType incy result resultType execution"

# Parameters after the handle. A * in a name stands for the letter of each type.
ROUTINES = [
    ("Isamax_v2 Idamax_v2 Icamax_v2 Izamax_v2", "SDCZ", "n x incx index"),
    ("Isamin_v2 Idamin_v2 Icamin_v2 Izamin_v2", "SDCZ", "n x incx index"),
    ("Sasum_v2 Dasum_v2 Scasum_v2 Dzasum_v2", "SDCZ", "n x incx size"),
    ("Snrm2_v2 Dnrm2_v2 Scnrm2_v2 Dznrm2_v2", "SDCZ", "n x incx size"),
    ("Sdot_v2 Ddot_v2 Cdotu_v2 Zdotu_v2", "SDCZ", "n x incx y incy result"),
    ("*dotc_v2", "CZ", "n x incx y incy result"),
    ("*axpy_v2", "SDCZ", "n alpha x incx y incy"),
    ("*scal_v2", "SDCZ", "n alpha y incy"),
    ("Csscal_v2 Zdscal_v2", "CZ", "n factor y incy"),
    ("*copy_v2", "SDCZ", "n x incx y incy"),
    ("*swap_v2", "SDCZ", "n z incz y incy"),
    ("*gemv_v2", "SDCZ", "transa m n alpha A lda x incx beta y incy"),
    ("*gemvBatched", "SDCZ", "transa m n alpha A[] lda x[] incx beta y[] incy batch"),
    (
        "*gemvStridedBatched",
        "SDCZ",
        "transa m n alpha A lda strideA x incx strideB beta y incy strideC batch",
    ),
    ("Sger_v2 Dger_v2 Cgeru_v2 Zgeru_v2", "SDCZ", "m n alpha x incx B incb C ldc"),
    ("*gerc_v2", "CZ", "m n alpha x incx B incb C ldc"),
    ("*sbmv_v2", "SD", "uplo m n alpha A lda x incx beta y incy"),
    ("*gemm_v2", "SDCZ", PRODUCT),
    ("*gemm", "H", PRODUCT),
    ("*gemm3m", "CZ", PRODUCT),
    ("*gemmBatched", "SHDCZ", PRODUCTS),
    ("*gemmStridedBatched", "SHDCZ", STRIDED),
    ("*syrk_v2", "SDCZ", "uplo transa m k alpha A lda beta C ldc"),
    ("*trsm_v2", "SDCZ", "side uplo transa diag m n alpha T lda C ldc"),
    ("*trsmBatched", "SDCZ", "side uplo transa diag m n alpha T[] lda C[] ldc batch"),
    ("*geam", "SDCZ", "transa transb m n alpha A lda beta B ldb C ldc"),
    ("*dgmm", "SDCZ", "side m n A lda x incx C ldc"),
]


def with_types(parameters):
    typed = [f"{it} {it[0]}Type" if it[0] in "ABC" else it for it in parameters.split()]
    return " ".join(typed)


TYPED_ROUTINES = {
    "GemmEx": with_types(PRODUCT) + " compute algo",
    "GemmBatchedEx": with_types(PRODUCTS) + " compute algo",
    "GemmStridedBatchedEx": with_types(STRIDED) + " compute algo",
    "SgemmEx": with_types(PRODUCT),
    "DotEx": DOT_EX,
    "DotcEx": DOT_EX,
    "Nrm2Ex": "n x xType incx size sizeType execution",
    "AxpyEx": "n alpha alphaType x xType incx y yType incy execution",
    "ScalEx": "n alpha alphaType y yType incy execution",
}

# The first value is the usual one. No null is given for device memory, since a GPU would fault.
VALUES = {
    "trans": [0, 1, 2, 3, 9],
    "side": [0, 1, 2],
    "uplo": [0, 1, 2, 3],
    "diag": [0, 1, 2],
    "m": [8, -1, 0, 1],
    "n": [4, -1, 0, 1],
    "k": [12, -1, 0, 1],
    "ld": [16, 0, 3, 4, 5, 7, 8, 11, 12],
    "inc": [1, -2, 0, 3],
    "strideA": [256, 0, -256],
    "strideB": [256, 0],
    "strideC": [256, -256],
    "batch": [3, -1, 0, 1],
    "alpha": [2 + 1j, 0, 1],
    "factor": [2, 0],
    "beta": [-1 + 1j, 0, 1],
    "algo": [-1, -2, 0, 23, 24, 99, 115, 116, 999],
    "on_device": [0, 1],
}


def values_of(parameter):
    kinds = [
        it
        for it in VALUES
        if it == parameter or (it in ("trans", "ld", "inc") and parameter.startswith(it))
    ]
    return VALUES[kinds[0]] if kinds else []


@functools.cache
def handle():
    made = Pointer()
    must(blas.cublasCreate_v2(ctypes.byref(made)))
    return made


def argument(parameter, given, integer, buffers):
    value = given.get(parameter, (values_of(parameter) or [0])[0])
    name = parameter.removesuffix("[]")
    form = given.get(name + "Type", given["type"])
    if parameter.endswith("Type") or parameter == "execution":
        return FORMATS[given.get(parameter, given["type"])][0]
    if parameter == "compute":
        return COMPUTE.get(value, value)
    if parameter in ("alpha", "beta", "factor"):
        form = REAL.get(form, form) if parameter == "factor" else given.get("alphaType", form)
        return scalar(name, value, form, given.get("on_device"))
    if parameter in ("index", "size", "result"):
        real = given.get("sizeType", REAL.get(form, form))
        form = {"index": "32I", "size": real, "result": form}[name]
        buffers.append(Buffer(name, form, (7,), on_host=not given.get("on_device")))
        return None if value is None else buffers[-1].at()
    if len(name) == 1 and name not in "mnk":
        special = (math.nan,) if name in given.get("nan", "") else (-1, 1) if name == "T" else None
        buffers.append(Buffer(name, form, special) if special else Buffer(name, form))
        return buffers[-1].at() if name == parameter else pointers(buffers[-1], 256)
    if parameter.startswith("stride"):
        return Long(value)
    return (
        value if parameter.startswith(("trans", "side", "uplo", "diag", "algo")) else integer(value)
    )


def call(name, parameters, given, buffers):
    integer = Long if name.endswith("_64") else ctypes.c_int
    arguments = [argument(it, given, integer, buffers) for it in parameters.split()]
    must(blas.cublasSetPointerMode_v2(handle(), given.get("on_device", 0)))
    return getattr(blas, "cublas" + name)(given.get("handle", handle()), *arguments)


def trial(name, parameters, form, changes, fixed=None):
    def run():
        buffers = []
        status = call(name, parameters, {"type": form} | (fixed or {}) | changes, buffers)
        races = 0 in (changes.get("incy"), changes.get("incz"))
        return outcome(status, [] if races else buffers)

    return f"{name} {described(changes)}".strip(), run


def variations(name, parameters):
    varied = {it: values_of(it)[1:] for it in [*parameters.split(), "on_device"] if values_of(it)}
    yield from ({parameter: value} for parameter, values in varied.items() for value in values)
    generator = random.Random(name)
    for _ in range(3 * len(varied) - 6):
        chosen = sorted(varied, key=lambda _: generator.random())[:3]
        yield {it: varied[it][int(generator.random() * len(varied[it]))] for it in chosen}
    for on_device in (0, 1):
        if "beta" in varied:
            yield {"beta": 0, "nan": "B" if "geam" in name else "Cy", "on_device": on_device}
        if "alpha" in varied:
            yield {
                "alpha": 0,
                "nan": "ATx" if " x " in parameters or " A" in parameters else "CTy",
                "on_device": on_device,
            }


def nulls(parameters):
    yield {"handle": None}
    yield from (
        {it: None}
        for it in parameters.split()
        if it in ("alpha", "beta", "index", "size", "result")
    )


def names_of(routine):
    spelling, letters, _ = routine
    return [spelling.replace("*", it) for it in letters] if "*" in spelling else spelling.split()


def plain_routines():
    for routine in ROUTINES:
        names, (_, letters, parameters) = names_of(routine), routine
        for name, letter in zip(names, letters, strict=True):
            yield trial(name, parameters, LETTERS[letter], {})
            yield trial(name + "_64", parameters, LETTERS[letter], {})
            if letter in (letters[0], letters[-1]):
                yield from (
                    trial(name, parameters, LETTERS[letter], it)
                    for it in variations(name, parameters)
                )
        yield from (
            trial(names[0], parameters, LETTERS[letters[0]], it) for it in nulls(parameters)
        )
    for name, form in (("Strsm_v2", "32F"), ("Ztrsm_v2", "C64F")):
        for side, uplo, transa, diag in itertools.product((0, 1), (0, 1), (0, 1, 2), (0, 1)):
            changes = {"side": side, "uplo": uplo, "transa": transa, "diag": diag}
            yield trial(name, "side uplo transa diag m n alpha T lda C ldc", form, changes)


def type_of_scalars(compute, output):
    form = str(compute).split("_")[0]
    form = form if form in FORMATS else "32F"
    return "C" + form if output.startswith("C") and "C" + form in FORMATS else form


def typed_routines():
    for name, parameters in TYPED_ROUTINES.items():
        fixed = {"compute": "32F"}
        for changes in [{}, *variations(name, parameters), *nulls(parameters)]:
            yield trial(name, parameters, "32F", changes, fixed)
        yield trial(name + "_64", parameters, "32F", {}, fixed)
        if "emm" in name:
            yield from products_of_types(name, parameters)
            continue
        other = next(it for it in ("resultType", "sizeType", "alphaType") if it in parameters)
        forms = ["16F", "16BF", "32F", "64F", "C32F", "C64F"]
        for x, second, execution in itertools.product(forms, forms, ["16F", *forms[2:]]):
            yield trial(name, parameters, x, {"type": x, other: second, "execution": execution})
        if "xType" in parameters and "yType" in parameters:
            yield trial(name, parameters, "32F", {"yType": "16F"})


def products_of_types(name, parameters):
    computes = [*COMPUTE, 0, 1, 2, 66] if name == "GemmEx" else ["16F", "32F", "32I", "64F"]
    for a, c in itertools.product(FORMATS, FORMATS):
        if c not in (a, "32F", "32I", "16F"):
            continue
        for compute in computes if "compute" in parameters else ["32F"]:
            changes = {"type": a, "CType": c, "compute": compute}
            scalars = type_of_scalars({1: "64F", 2: "16F"}.get(compute, compute), c)
            yield trial(name, parameters, a, changes, {"alphaType": scalars})
    yield trial(name, parameters, "32F", {"BType": "16F", "compute": "32F"})
    if name == "GemmEx":
        integers = {"CType": "32I", "alphaType": "32I", "compute": "32I"}
        for transa, transb, other in itertools.product(
            (0, 1),
            (0, 1),
            [{}, {"lda": 18}, {"ldb": 18}, {"ldc": 9}, {"m": 7}, {"n": 3}, {"k": 11}],
        ):
            yield trial(
                name,
                parameters,
                "8I",
                {"type": "8I", "transa": transa, "transb": transb} | other,
                integers,
            )


def rounding(value, compute, math_mode):
    """What becomes of an input, in a product that is large enough for tensor cores."""
    a, b, c = Buffer("A", "32F", (value,)), Buffer("B", "32F", (1 / 64,)), Buffer("C", "32F")
    one, zero = scalar("alpha", 1, "32F", False), scalar("beta", 0, "32F", False)
    must(blas.cublasSetPointerMode_v2(handle(), 0))
    must(blas.cublasSetMathMode(handle(), math_mode))
    start = (handle(), 1, 0, 64, 64, 64, one)
    if compute:
        status = blas.cublasGemmEx(
            *start, a.at(), 0, 64, b.at(), 0, 64, zero, c.at(), 0, 64, COMPUTE[compute], -1
        )
    else:
        status = blas.cublasSgemm_v2(*start, a.at(), 64, b.at(), 64, zero, c.at(), 64)
    must(blas.cublasSetMathMode(handle(), 0))
    return f"{outcome(status)} {decode(c.now(), '32F')[BEFORE].real.hex()}"


def trials():
    yield from plain_routines()
    yield from typed_routines()
    modes = [(None, it) for it in (0, 1, 2, 3)] + [("32F", 3), ("32F_PEDANTIC", 3)]
    modes += [(it, mode) for it in COMPUTE if "FAST" in it for mode in (0, 2)]
    values = [1 + 2**-11, 1 + 2**-10 + 2**-11, 1 + 2**-11 + 2**-13, 1 + 2**-8 + 2**-10, 2.0**17]
    for (compute, math_mode), value in itertools.product(modes, values):
        name = f"rounding {value.hex()} compute={compute} math={math_mode}"
        yield name, functools.partial(rounding, value, compute, math_mode)
