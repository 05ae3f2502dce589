"""Every driver release, oldest first."""

# The last column is how much was read from NVIDIA's own files: see Evidence in
# fake_driver/profiles/releases.h. A release without it is known only by its branch, for messages.
RELEASE_ROWS = [
    ("11.3", "465", None),
    ("11.4", "470.256.02", "kLookups"),
    ("11.5", "495", None),
    ("11.6", "510", None),
    ("11.7", "515", None),
    ("11.8", "520.61.05", "kInferred"),
    ("12.0", "525.147.05", "kLookups"),
    ("12.1", "530.30.02", "kExports"),
    ("12.2", "535.261.03", "kLookups"),
    ("12.3", "545.23.08", "kInferred"),
    ("12.4", "550.54.15", "kExports"),
    ("12.5", "555.42.06", "kInferred"),
    ("12.6", "560.35.03", "kExports"),
    ("12.7", "565.57.01", "kInferred"),
    ("12.8", "570.86.10", "kExports"),
    ("12.9", "575.57.08", "kLookups"),
    ("13.0", "580.178.04", "kLookups"),
    ("13.1", "590.48.01", "kLookups"),
    ("13.2", "595.45.04", "kLookups"),
    ("13.3", "610.43", "kInferred"),
    ("13.4", "615.71", "kInferred"),
    ("13.5", "620.70", "kInferred"),
]

def version_of(release):
    """12020 for "12.2"."""
    major, minor = release.split(".")
    return int(major) * 1000 + int(minor) * 10

def release_table(name, out):
    """Writes the rows for C++, which defines two macros before it includes them.

    Each row gives CUSEAM_BRANCH(version, branch), and each that the fake can be also gives
    CUSEAM_RELEASE(version, name, driver, evidence).

    Args:
      name: the target's name.
      out: the file's name.
    """
    lines = []
    for release, driver, evidence in RELEASE_ROWS:
        lines.append("CUSEAM_BRANCH({}, {})".format(version_of(release), driver.split(".")[0]))
        if evidence:
            lines.append('CUSEAM_RELEASE({}, "{}", "{}", {})'.format(version_of(release), release, driver, evidence))
    lines += ["#undef CUSEAM_BRANCH", "#undef CUSEAM_RELEASE"]
    native.genrule(
        name = name,
        outs = [out],
        cmd = "cat >$@ <<'END'\n{}\nEND".format("\n".join(lines)),
        visibility = ["//visibility:private"],
    )
