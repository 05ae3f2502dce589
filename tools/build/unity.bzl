"""Compiles a target's sources several at a time, since most of a file's cost is its headers."""

# Few enough that one edit rebuilds in seconds, and that a large target keeps each core busy.
_MOST_FILES = 10

UnityInfo = provider("The files that a generated source is made of.", fields = ["sources"])

def _concatenate(ctx):
    ctx.actions.run_shell(
        arguments = [ctx.outputs.out.path] + [source.path for source in ctx.files.srcs],
        command = 'out=$1; shift; for file; do echo "#line 1 \\"$file\\""; cat "$file"; done >"$out"',
        inputs = ctx.files.srcs,
        mnemonic = "Concatenate",
        outputs = [ctx.outputs.out],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([ctx.outputs.out])), UnityInfo(sources = ctx.files.srcs)]

concatenate = rule(
    implementation = _concatenate,
    attrs = {
        "out": attr.output(mandatory = True),
        "srcs": attr.label_list(allow_files = [".cc"]),
    },
)

def unity_sources(name, srcs):
    """Declares the sources for a target. Names that are private to `srcs` must all differ.

    Args:
      name: the target's name.
      srcs: C++ sources.

    Returns:
      Labels of sources that hold them all. Messages and debuggers still name the original files.
    """
    count = (len(srcs) + _MOST_FILES - 1) // _MOST_FILES
    parts = ["unity_{}_{}".format(i, name) for i in range(count)]
    for i, part in enumerate(parts):
        concatenate(
            name = part,
            srcs = srcs[i * len(srcs) // count:(i + 1) * len(srcs) // count],
            out = part + ".cc",
            visibility = ["//visibility:private"],
        )
    return [":" + part for part in parts]
