"""Reproducible .tar.gz files."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo")

_PACK = """
set -eu
output=$1; shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
while [ $# -gt 0 ]; do
  if [ -x "$1" ]; then mode=755; else mode=644; fi
  install -D -m $mode "$1" "$stage/$2"
  shift 2
done
(cd "$stage" && tar --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner -cf - -- *) | gzip -n >"$output"
"""

def _pack(ctx, places):
    output = ctx.outputs.out
    arguments = [output.path]
    for place, file in places.items():
        arguments += [file.path, place]
    command = "set -o pipefail" + _PACK
    if ctx.attr.max_mib:
        command += '[ "$(wc -c <"$output")" -lt {} ] || {{ echo "$output is over {} MiB"; exit 1; }}'.format(ctx.attr.max_mib << 20, ctx.attr.max_mib)
    ctx.actions.run_shell(
        arguments = arguments,
        command = command,
        inputs = places.values(),
        mnemonic = "Archive",
        outputs = [output],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

def _archive(ctx):
    places = {}
    for target, folder in ctx.attr.files.items():
        for file in target.files.to_list():
            within_package = file.short_path.split(target.label.package + "/", 1)[-1] if target.label.package else file.basename
            places[folder + "/" + within_package if folder else within_package] = file
    for target in ctx.attr.programs:
        for file in target[DefaultInfo].default_runfiles.files.to_list():
            places["runfiles/" + file.short_path] = file

    # Those of a cc_library are under include_prefix, and those of a dependency under "include".
    for target, folder in ctx.attr.headers.items():
        context = target[CcInfo].compilation_context
        tables = [file for file in context.headers.to_list() if file.extension == "inc" and file.owner == target.label]
        for file in context.direct_public_headers + tables:
            if "/_virtual_includes/" in file.path:
                places[folder + "/" + file.path.split("/_virtual_includes/")[1].split("/", 1)[1]] = file
            elif "/include/" in file.path:
                places[folder + "/" + file.path.split("/include/")[-1]] = file
    return _pack(ctx, places)

archive = rule(
    implementation = _archive,
    attrs = {
        "files": attr.label_keyed_string_dict(allow_files = True, doc = "The folder of each."),
        "headers": attr.label_keyed_string_dict(providers = [CcInfo], doc = "The folder for each library's headers."),
        "max_mib": attr.int(doc = "The build fails if the archive is larger."),
        "out": attr.output(mandatory = True),
        "programs": attr.label_list(doc = "These go under runfiles/, with all that they need."),
    },
)

def _archives_of(targets):
    return depset([
        library.pic_static_library or library.static_library
        for target in targets
        for linker_input in target[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
    ]).to_list()

def _static_library(ctx):
    toolchain = find_cpp_toolchain(ctx)
    left_out = _archives_of(ctx.attr.without)
    archives = [archive for archive in _archives_of(ctx.attr.deps) if archive not in left_out]
    ctx.actions.run_shell(
        arguments = [toolchain.ar_executable, ctx.outputs.out.path] + [archive.path for archive in archives],
        command = 'ar=$1 output=$2; shift 2; { echo "create $output"; printf "addlib %s\\n" "$@"; echo save; } | "$ar" -DM',
        inputs = depset(archives, transitive = [toolchain.all_files]),
        outputs = [ctx.outputs.out],
    )
    return [DefaultInfo(files = depset([ctx.outputs.out]))]

static_library = rule(
    implementation = _static_library,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo], doc = "Their objects, and their dependencies', go in."),
        "out": attr.output(mandatory = True),
        "without": attr.label_list(providers = [CcInfo], doc = "What another library holds."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    toolchains = use_cpp_toolchain(),
)
