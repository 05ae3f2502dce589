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

def blas_shell(name, version):
    """Links replaced/<name>, which has only the symbols' version. They are in libcuseam_blas.so.

    Args:
      name: the library's file name and soname.
      version: the one that it reports, as a number.
    """
    prefix = "replaced/" + name.replace(".", "_")
    native.genrule(
        name = prefix + "_script",
        outs = [prefix + ".lds"],
        cmd = "echo '{} {{ local: *; }};' >$@".format(name),
    )
    cuseam_binary(
        name = "replaced/" + name,
        srcs = ["libcublas_shell.c"],
        additional_linker_inputs = [prefix + ".lds", ":libcuseam_blas.so"],
        is_cxx = False,
        linkopts = [
            "$(execpath :libcuseam_blas.so)",
            "-Wl,--version-script=$(execpath {}.lds)".format(prefix),
            "-Wl,-z,nodelete,-soname," + name,
            "-Wl,--enable-new-dtags,-rpath,$$ORIGIN/..",
        ],
        linkshared = True,
        local_defines = ["CUSEAM_BLAS_VERSION={}".format(version)],
    )
