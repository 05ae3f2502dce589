"""One small library for each release, over the shared core."""

load("//driver:releases.bzl", "version_of")
load("//tools/build:cc.bzl", "cuseam_binary")

def shell(name, release, functions, script):
    """Links `functions` as <release>/<name>.

    Args:
      name: the library's file name and soname.
      release: such as "12.2".
      functions: the library that defines every export of every release.
      script: the generate_shell command that lists those of one.
    """
    prefix = "{}/{}".format(release, name.split(".")[0])
    native.genrule(
        name = prefix + "_parts",
        outs = [prefix + ".lds", prefix + "_release.c"],
        cmd = "$(execpath :generate_shell) {1} {2} >$(execpath {0}.lds)".format(prefix, script, version_of(release)) +
              " && echo 'const int kCuseamRelease = {1};' >$(execpath {0}_release.c)".format(prefix, version_of(release)),
        tools = [":generate_shell"],
    )
    cuseam_binary(
        name = "{}/{}".format(release, name),
        srcs = [prefix + "_release.c"],
        additional_linker_inputs = [prefix + ".lds", ":libcuseam_core.so"],
        is_cxx = False,
        linkopts = [
            "$(execpath :libcuseam_core.so)",
            "-Wl,--version-script=$(execpath {}.lds)".format(prefix),
            "-Wl,--gc-sections,-Bsymbolic,-z,nodelete,-soname," + name,
            # A RUNPATH, so that the loader does not look there for the core's libraries too.
            "-Wl,--enable-new-dtags,-rpath,$$ORIGIN/..",
        ],
        linkshared = True,
        deps = [functions],
    )
