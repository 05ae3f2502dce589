"""Runs clang-tidy on each source file, with the flags that compile it. See .ci/run."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load(":unity.bzl", "UnityInfo")

# Each is linted alone, which also shows that it has the includes that it needs.
def _sources(rule):
    return [
        source
        for target in getattr(rule.attr, "srcs", [])
        for source in (target[UnityInfo].sources if UnityInfo in target else target.files.to_list())
    ]

def _clang_tidy(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        library[CcInfo].compilation_context
        for library in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = ctx.actions.args()
    flags.add_all(getattr(ctx.rule.attr, "copts", []))
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all([define.replace("\\", "") for define in getattr(ctx.rule.attr, "local_defines", [])], format_each = "-D%s")
    flags.add_all(context.includes, format_each = "-I%s")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(context.system_includes, before_each = "-isystem")
    flags.add("--sysroot", ctx.var["clang_tidy_gcc"] + "/x86_64-conda-linux-gnu/sysroot")
    flags.add("--gcc-toolchain=" + ctx.var["clang_tidy_gcc"])
    flags.add("--target=x86_64-conda-linux-gnu")

    stamps = []
    for source in _sources(ctx.rule):
        if source.extension != "cc" or not source.is_source:
            continue
        stamp = ctx.actions.declare_file("{}.tidy/{}".format(target.label.name, source.short_path))
        ctx.actions.run_shell(
            arguments = [stamp.path, ctx.var["clang_tidy"], "--quiet", "--config-file=" + ctx.file._config.path, source.path, "--", flags],
            command = 'stamp=$1; shift; "$@" >"$stamp" 2>&1 || { cat "$stamp"; exit 1; }',
            inputs = depset([source, ctx.file._config], transitive = [context.headers]),
            mnemonic = "ClangTidy",
            outputs = [stamp],
            progress_message = "Linting " + source.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy,
    attrs = {"_config": attr.label(default = "//:.clang-tidy", allow_single_file = True)},
)
