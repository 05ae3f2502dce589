"""The fake's layers. A package may use only those of lower layers."""

# Lowest first. The empty name is //fake_driver itself, which has the public classes.
_LAYERS = [
    ["profiles"],
    ["base"],
    ["ptx"],
    ["images", "hardware", "live_machine"],
    ["checks"],
    ["memory", "scheduling", "harness"],
    ["passthrough"],
    ["model"],
    ["libraries"],
    ["nvml", "runtime", "blas", "nccl"],
    ["abi", ""],
    ["testing", "stand_ins", "smi"],
]

_LEVELS = {
    ("//fake_driver/" + name).rstrip("/"): level
    for level, names in enumerate(_LAYERS)
    for name in names
}

def visible_to(*packages):
    """Gives this package's visibility, and fails if that would let an include run up a layer.

    Args:
      *packages: those that use this one, such as "//fake_driver/model" or "//tools/cli".

    Returns:
      A value for `visibility`.
    """
    own = "//" + native.package_name()
    for package in packages:
        if package.startswith("//fake_driver") and _LEVELS[package] <= _LEVELS[own]:
            fail("{} is not above {}, so it may not use it".format(package, own))
    return [package + ":__pkg__" for package in packages]
