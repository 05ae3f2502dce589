"""Reproducible .tar.gz files."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo")

# Shell that copies each pair of arguments, a file and its place, under a temporary $stage.
STAGE = """
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
while [ $# -gt 0 ]; do
  if [ -x "$1" ]; then mode=755; else mode=644; fi
  install -D -m $mode "$1" "$stage/$2"
  shift 2
done
"""

_PACK = """
set -eu
output=$1; shift
""" + STAGE + """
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

def places_of(folders):
    """Says where files go in an archive.

    Args:
      folders: The folder of each target. Its files keep their paths within their package.

    Returns:
      The file for each path.
    """
    places = {}
    for target, folder in folders.items():
        for file in target.files.to_list():
            within_package = file.short_path.split(target.label.package + "/", 1)[-1] if target.label.package else file.basename
            places[folder + "/" + within_package if folder else within_package] = file
    return places

def _archive(ctx):
    places = places_of(ctx.attr.files)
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

# Of another project's archive, only the members that ours reach go in. The rest may need libraries
# that a user does not have, as libdw's need liblzma.
_COMBINE = r"""
set -euo pipefail
ar=$1 ld=$2 output=$3 ours=$4 theirs=$5
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"$ld" -r -o "$stage/all.o" -Map "$stage/map" --whole-archive $ours --no-whole-archive --start-group $theirs --end-group
archives=($ours)
for archive in $theirs; do
  copy=$stage/${#archives[@]}.a
  install -m 644 "$archive" "$copy"
  awk -F '[()]' -v archive="$archive" '$1 == archive { print $2 }' "$stage/map" | sort -u >"$stage/reached"
  "$ar" t "$archive" | sort | join -v 1 - "$stage/reached" | xargs -r "$ar" -Dd "$copy"
  archives+=("$copy")
done
{ echo "create $output"; printf 'addlib %s\n' "${archives[@]}"; echo save; } | "$ar" -DM
"""

def _static_library(ctx):
    toolchain = find_cpp_toolchain(ctx)
    left_out = _archives_of(ctx.attr.without)
    archives = [archive for archive in _archives_of(ctx.attr.deps) if archive not in left_out]
    ours = [archive.path for archive in archives if archive.owner.workspace_name == ctx.label.workspace_name]
    theirs = [archive.path for archive in archives if archive.path not in ours]
    ctx.actions.run_shell(
        arguments = [toolchain.ar_executable, toolchain.ld_executable, ctx.outputs.out.path, " ".join(ours), " ".join(theirs)],
        command = _COMBINE,
        inputs = depset(archives, transitive = [toolchain.all_files]),
        outputs = [ctx.outputs.out],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([ctx.outputs.out]))]

static_library = rule(
    implementation = _static_library,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo], doc = "Their objects go in, with what those use of other projects."),
        "out": attr.output(mandatory = True),
        "without": attr.label_list(providers = [CcInfo], doc = "What another library holds."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    toolchains = use_cpp_toolchain(),
)
