"""cuBLASLt: the attributes of its descriptors, and products of each type, layout and epilogue."""

import ctypes
import functools
import itertools
import math

from device import (
    COMPUTE,
    FORMATS,
    Buffer,
    Long,
    Pointer,
    Size,
    described,
    lt,
    memory_of,
    must,
    outcome,
    pointers,
    scalar,
)
from routine_trials import type_of_scalars

EPILOGUES = {
    "DEFAULT": 1,
    "RELU": 2,
    "BIAS": 4,
    "RELU_BIAS": 6,
    "GELU": 32,
    "GELU_BIAS": 36,
    "RELU_AUX": 130,
    "RELU_AUX_BIAS": 134,
    "DRELU": 136,
    "DRELU_BGRAD": 152,
    "GELU_AUX": 160,
    "GELU_AUX_BIAS": 164,
    "DGELU": 192,
    "DGELU_BGRAD": 208,
    "BGRADA": 256,
    "BGRADB": 512,
}
SCALES = {"scaleA": 17, "scaleB": 18, "scaleC": 19, "scaleD": 20, "amaxD": 21}
DESCRIPTORS = {
    "MatmulDesc": ((68, 0), 42),
    "MatrixLayout": ((0, Long(3), Long(4), Long(5)), 11),
    "MatmulPreference": ((), 15),
}


@functools.cache
def handle():
    made = Pointer()
    must(lt.cublasLtCreate(ctypes.byref(made)))
    return made


def function(kind, verb):
    return getattr(lt, f"cublasLt{kind}{verb}")


def create(kind, *arguments):
    made = Pointer()
    must(function(kind, "Create")(ctypes.byref(made), *arguments))
    return made


def put(kind, descriptor, attribute, value):
    value = ctypes.c_int(value) if isinstance(value, int) else value
    must(
        function(kind, "SetAttribute")(
            descriptor, attribute, ctypes.byref(value), Size(ctypes.sizeof(value))
        )
    )


def attribute(kind, number):
    descriptor = create(kind, *DESCRIPTORS[kind][0])
    get, set_ = function(kind, "GetAttribute"), function(kind, "SetAttribute")
    size, value = Size(), Long()
    said = [get(descriptor, number, None, Size(0), ctypes.byref(size)), size.value]
    width = Size(size.value if 0 < size.value <= 8 else 4)
    said += [get(descriptor, number, ctypes.byref(value), width, None), value.value]
    said += [
        get(descriptor, number, ctypes.byref(Long()), Size(it), ctypes.byref(size))
        for it in (0, 2, 8)
    ]
    said += [set_(descriptor, number, ctypes.byref(value), Size(it)) for it in (0, 2, 8)]
    said += [set_(descriptor, number, None, width), get(descriptor, number, None, width, None)]
    # The last attribute of a product is a host pointer, which cuBLASLt may follow.
    for wanted in (1, 2, 3, 77, -1) if number < 38 else ():
        status = set_(descriptor, number, ctypes.byref(Long(wanted)), width)
        get(descriptor, number, ctypes.byref(value), width, None)
        said.append(f"{wanted}:{status}:{value.value}")
    return " ".join(map(str, [*said, function(kind, "Destroy")(descriptor)]))


def layout(name, given):
    rows, columns = {"A": "mk", "B": "kn", "C": "mn", "D": "mn"}[name]
    shape = [given[rows] + given.get("extra" + name, 0), given[columns]]
    if name in "AB" and given.get("trans" + name):
        shape.reverse()
    order = given.get("order" + name, given.get("order", 0))
    lead = shape[order == 1] + given.get("pad" + name, given.get("pad", 0))
    made = create(
        "MatrixLayout", FORMATS[given[name]][0], Long(shape[0]), Long(shape[1]), Long(lead)
    )
    put("MatrixLayout", made, 1, order)
    put("MatrixLayout", made, 5, given.get("batch" + name, given.get("batch", 1)))
    put("MatrixLayout", made, 6, Long(given.get("stride" + name, 2048)))
    put("MatrixLayout", made, 8, given.get("arrays", 0))
    return made


def operation(given, buffers):
    made = create("MatmulDesc", COMPUTE[given["compute"]], FORMATS[given["scale"]][0])
    for name, number in {"mode": 2, "transA": 3, "transB": 4, "transC": 5, "fill": 6}.items():
        if name in given:
            put("MatmulDesc", made, number, given[name])
    epilogue = given.get("epilogue", "DEFAULT")
    put("MatmulDesc", made, 7, EPILOGUES[epilogue])
    if "BIAS" in epilogue or "BGRAD" in epilogue:
        is_8_bit = given["A"] in ("E4M3", "E5M2")
        usual = ("16F" if given["C"] == "16F" else "16BF") if is_8_bit else given["D"]
        buffers.append(Buffer("bias", given.get("bias", usual)))
        put("MatmulDesc", made, 8, buffers[-1].at())
        put("MatmulDesc", made, 10, Long(given.get("bias_stride", 0)))
        if "bias" in given:
            put("MatmulDesc", made, 26, FORMATS[given["bias"]][0])
    if EPILOGUES[epilogue] & 128:
        buffers.append(
            Buffer("aux", "8I", (-86, 15, 99, 1))
            if "RELU" in epilogue
            else Buffer("aux", given["D"])
        )
        put("MatmulDesc", made, 11, buffers[-1].at())
        put("MatmulDesc", made, 12, Long(given.get("aux_lead", 128 if "RELU" in epilogue else 24)))
        put("MatmulDesc", made, 13, Long(4096 if "RELU" in epilogue else 1024))
    for name, number in SCALES.items():
        if name in given:
            buffers.append(Buffer(name, "32F", given[name]))
            put("MatmulDesc", made, number, buffers[-1].at())
    for number in given.get("outer", ()):
        put("MatmulDesc", made, number, 3)
    return made


def factor(name, given, value):
    mode = given.get("mode", 0)
    if mode == 2 or (mode > 2 and name == "alpha"):
        return Buffer(name, given["scale"], (1, 2)).at()
    return scalar(name, given.get(name, value), given["scale"], mode == 1)


def multiply(changes):
    """Gives the status and the count of the search, the status of the product, and the buffers."""
    given = {"m": 16, "n": 32, "k": 48, "A": "32F", "compute": "32F"} | changes
    given.setdefault("B", given["A"])
    given.setdefault("C", given["A"])
    given.setdefault("D", given["C"])
    given.setdefault("scale", type_of_scalars(given["compute"], given["C"]))
    buffers = [
        Buffer(it, given[it], (math.nan,)) if it in given.get("nan", "") else Buffer(it, given[it])
        for it in "ABCD"
    ]
    matrices = [
        pointers(it, 2048, 3) if given.get("arrays") else it.at(given.get("offset" + it.name, 0))
        for it in buffers
    ]
    layouts = [layout(it, given) for it in "ABCD"]
    if given.get("in_place"):
        matrices[3] = matrices[2]
    if given.get("no_C"):
        matrices[2] = None
    descriptor, preference = operation(given, buffers), create("MatmulPreference")
    put("MatmulPreference", preference, 1, Long(65536))
    results, count = (Long * 12)(), ctypes.c_int(-7)
    search = lt.cublasLtMatmulAlgoGetHeuristic(
        handle(),
        descriptor,
        *layouts,
        preference,
        given.get("wanted", 1),
        results,
        ctypes.byref(count),
    )
    a, b, c, d = zip(matrices, layouts, strict=True)
    alpha, beta = (
        factor("alpha", given, 0.5 if given["scale"] != "32I" else 2),
        factor("beta", given, -1),
    )
    algorithm = results if given.get("searched") and search == 0 else None
    workspace = (Pointer(memory_of("workspace")), Size(65536))
    status = lt.cublasLtMatmul(
        handle(), descriptor, alpha, *a, *b, beta, *c, *d, algorithm, *workspace, None
    )
    return search, count.value, status, buffers


def product(changes):
    search, count, status, buffers = multiply(changes)
    return f"{search} {count} {outcome(status, buffers)}"


def types():
    for a, c in itertools.product(FORMATS, FORMATS):
        if c not in (a, "32F", "32I", "16F", "16BF"):
            continue
        for compute in (
            "16F",
            "32F",
            "32F_PEDANTIC",
            "32F_FAST_TF32",
            "32F_FAST_16BF",
            "64F",
            "32I",
        ):
            yield {"A": a, "C": c, "compute": compute, "transA": 1}
    for a, b, c, d in itertools.product(
        ("E4M3", "E5M2"), ("E4M3", "E5M2"), ("16F", "16BF", "32F"), ("E4M3", "E5M2", "16BF", "32F")
    ):
        yield {"A": a, "B": b, "C": c, "D": d, "transA": 1}
    yield {"A": "8I", "compute": "32I", "scale": "32F", "transA": 1}
    yield {"A": "8I", "C": "32I", "compute": "32I", "scale": "32F", "transA": 1}
    yield from ({"A": "16F", "scale": it} for it in ("16F", "64F", "32I"))
    yield {"A": "16F", "compute": "16F", "scale": "32F"}
    yield {"A": "16F", "B": "32F"}
    yield {"A": "16F", "C": "16F", "D": "32F"}
    yield {"A": "16F", "C": "32F", "D": "16F"}


FAMILIES = [
    {},
    {"A": "16F"},
    {"A": "16BF"},
    {"A": "16F", "compute": "16F"},
    {"A": "16BF", "C": "32F"},
    {"A": "64F", "compute": "64F"},
    {"A": "C32F"},
    {"A": "8I", "C": "32I", "compute": "32I", "transA": 1},
    {"A": "E4M3", "C": "16BF", "transA": 1},
]
SHAPES = [
    {"searched": 1},
    *({"transA": a, "transB": b} for a in (0, 1, 2) for b in (0, 1)),
    {"transC": 1},
    {"fill": 0},
    {"order": 1},
    {"order": 1, "transA": 0, "transB": 1},
    {"orderA": 1},
    {"orderC": 1, "orderD": 1},
    {"orderD": 1},
    {"pad": 16},
    *({"pad" + it: -1} for it in "ABCD"),
    # cuBLASLt can fault the GPU if D alone is less aligned than C.
    *({"pad" + it: 1} for it in "AB"),
    {"padC": 1, "padD": 1},
    *({"extra" + it: 1} for it in "ABCD"),
    *({it: size} for it in "mnk" for size in (0, 7)),
    *({"offset" + it: 1} for it in "AB"),
    {"offsetC": 1, "in_place": 1},
    {"batch": 3},
    {"batch": 3, "strideA": 0},
    {"batch": 3, "batchA": 1},
    {"batch": 3, "batchD": 2},
    {"batch": 0},
    {"batch": 3, "arrays": 1},
    {"in_place": 1},
    {"in_place": 1, "padD": 16},
    {"beta": 0, "no_C": 1},
    *({"mode": it} for it in (1, 2, 3, 4)),
    *({it: (2,)} for it in SCALES),
]


def products():
    yield from types()
    for family in FAMILIES:
        yield from (family | it for it in SHAPES)
        for epilogue in list(EPILOGUES)[1:]:
            yield family | {"epilogue": epilogue}
    for family, epilogue in itertools.product(FAMILIES[:3], list(EPILOGUES)[1:]):
        others = [
            {"transB": 1},
            {"transA": 1},
            {"order": 1},
            {"m": 7},
            {"batch": 2, "bias_stride": 64},
        ]
        leads = (256,) if "RELU" in epilogue else (8, 64)
        others += [{"aux_lead": it} for it in leads if EPILOGUES[epilogue] & 128]
        yield from (family | {"epilogue": epilogue} | it for it in others)
    for family, bias in itertools.product(FAMILIES, ("16F", "16BF", "32F")):
        yield family | {"epilogue": "BIAS", "bias": bias}
    scales = {"scaleA": (2,), "scaleB": (0.25,), "scaleD": (64,), "amaxD": (9,)}
    yield FAMILIES[-1] | {"D": "E4M3"} | scales
    yield FAMILIES[-1] | {"C": "32F", "epilogue": "BIAS"}
    yield FAMILIES[-1] | {"scaleA": (1, 2), "scaleB": (1, 4), "outer": (31, 32)}
    yield FAMILIES[-1] | {"scaleA": (1, 2), "scaleB": (4,), "outer": (31,)}
    yield from ({"wanted": it} for it in (0, -1))
    yield from ({"beta": 0, "nan": "C"}, {"alpha": 0, "nan": "A"}, {"alpha": None}, {"beta": None})


def trials():
    for kind, (_, count) in DESCRIPTORS.items():
        yield from (
            (f"Lt{kind} {it}", functools.partial(attribute, kind, it)) for it in range(count)
        )
        yield (
            f"Lt{kind}Destroy null",
            functools.partial(lambda it: str(function(it, "Destroy")(None)), kind),
        )
    made = ctypes.byref(Pointer())
    yield (
        "LtMatmulDescCreate",
        lambda: str([lt.cublasLtMatmulDescCreate(made, *it) for it in ((0, 0), (68, 77), (66, 0))]),
    )
    shapes = [(77, 1, 1, 1), (0, 0, 0, 0), (0, 4, 4, 1), (0, 4, 4, -4)]
    yield (
        "LtMatrixLayoutCreate",
        lambda: str(
            [lt.cublasLtMatrixLayoutCreate(made, it[0], *map(Long, it[1:])) for it in shapes]
        ),
    )
    for changes in products():
        yield f"LtMatmul {described(changes)}", functools.partial(product, changes)
