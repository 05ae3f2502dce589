"""Runs clang-tidy on each source file, with the flags that compile it. See --config=clang-tidy."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load(":precompiled.bzl", "COMPILER_ENVIRONMENT", "compiler_flags")
load(":unity.bzl", "UnityInfo")

# A unity source is linted whole. If that fails, its parts are too, for their own line numbers.
_LINT = """
stamp=$1 tidy=$2 config=$3 source=$4 parts=$5; shift 5
"$tidy" --quiet --config-file="$config" "$source" -- "$@" >"$stamp" 2>&1 && exit
[ -n "$parts" ] && ! "$tidy" --quiet --config-file="$config" $parts -- "$@" || cat "$stamp"
exit 1
"""

def _sources(rule):
    """Gives each file to lint, with those that it is made of."""
    return [
        (source, target[UnityInfo].sources if UnityInfo in target else [])
        for target in getattr(rule.attr, "srcs", [])
        for source in target.files.to_list()
        if source.extension == "cc" and (source.is_source or UnityInfo in target)
    ]

def _clang_tidy(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        library[CcInfo].compilation_context
        for library in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = ctx.actions.args()
    copts = [option.replace("$(BINDIR)", ctx.bin_dir.path) for option in getattr(ctx.rule.attr, "copts", [])]
    flags.add_all(compiler_flags(ctx, context, copts))
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all([define.replace("\\", "") for define in getattr(ctx.rule.attr, "local_defines", [])], format_each = "-D%s")
    flags.add("--sysroot", ctx.var["clang_tidy_gcc"] + "/x86_64-conda-linux-gnu/sysroot")
    flags.add("--gcc-toolchain=" + ctx.var["clang_tidy_gcc"])
    flags.add("--target=x86_64-conda-linux-gnu")

    stamps = []
    for source, parts in _sources(ctx.rule):
        stamp = ctx.actions.declare_file("{}.tidy/{}".format(target.label.name, source.short_path))
        ctx.actions.run_shell(
            arguments = [stamp.path, ctx.var["clang_tidy"], ctx.file._config.path, source.path, " ".join([part.path for part in parts]), flags],
            command = _LINT,
            env = COMPILER_ENVIRONMENT,
            inputs = depset([source, ctx.file._config] + parts, transitive = [context.headers]),
            mnemonic = "ClangTidy",
            outputs = [stamp],
            progress_message = "Linting " + source.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy,
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
