"""Precompiled headers, for g++ and clang. They are used only under --define=precompile."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# The slow ones that many files include.
STANDARD_HEADERS = [
    "algorithm",
    "atomic",
    "chrono",
    "filesystem",
    "fstream",
    "functional",
    "map",
    "memory",
    "mutex",
    "optional",
    "set",
    "span",
    "sstream",
    "string",
    "thread",
    "unordered_map",
    "vector",
]

# So that what is precompiled in one sandbox names files that another has too.
COMPILER_ENVIRONMENT = {"PWD": "/proc/self/cwd"}

def compiler_flags(ctx, context, copts):
    """Gives what Bazel would compile C++ with, but for the names of the files.

    Args:
      ctx: of a rule or an aspect that has the C++ toolchain and fragment.
      context: the CompilationContext.
      copts: the target's own options.

    Returns:
      A list of strings.
    """
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    return cc_common.get_memory_inefficient_command_line(
        action_name = ACTION_NAMES.cpp_compile,
        feature_configuration = features,
        variables = cc_common.create_compile_variables(
            cc_toolchain = toolchain,
            feature_configuration = features,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = context.system_includes,
            use_pic = True,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + copts,
        ),
    )

def _precompiled_header(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [library[CcInfo].compilation_context for library in ctx.attr.deps],
    )
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    ctx.actions.write(header, "".join(["#include <{}>\n".format(name) for name in ctx.attr.headers]))

    # Given -include of the header, both compilers look for this beside it.
    compiled = ctx.actions.declare_file(header.basename + ".gch")
    of_clang = ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"] if toolchain.compiler == "clang" else []
    ctx.actions.run(
        arguments = compiler_flags(ctx, context, ctx.attr.copts + of_clang) + ["-x", "c++-header", header.path, "-o", compiled.path],
        env = COMPILER_ENVIRONMENT,
        executable = toolchain.compiler_executable,
        inputs = depset([header], transitive = [context.headers, toolchain.all_files]),
        mnemonic = "Precompile",
        outputs = [compiled],
        use_default_shell_env = True,
    )

    # Bazel forgets the inputs that a compiler does not report, as it does not a precompiled one. So a
    # target includes this too, and is rebuilt when that changes.
    stamp = ctx.actions.declare_file(ctx.label.name + ".stamp.h")
    ctx.actions.run_shell(
        arguments = [compiled.path, stamp.path],
        command = 'echo "// $(cksum <"$1")" >"$2"',
        inputs = [compiled],
        outputs = [stamp],
        use_default_shell_env = True,
    )
    return [CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([header, compiled, stamp])))]

precompiled_header = rule(
    implementation = _precompiled_header,
    attrs = {
        "copts": attr.string_list(doc = "Those of the targets that use it."),
        "deps": attr.label_list(providers = [CcInfo], doc = "For their headers."),
        "headers": attr.string_list(doc = "As in #include."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
