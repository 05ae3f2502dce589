"""Programs that link NVIDIA's own runtime, and are run on the fake and on a GPU."""

load("//tools/build:cc.bzl", "UNOPTIMIZED", "cuda_program")
load("//tools/build:command_test.bzl", "command_test")

# With tools/bazel these are CUDA 13 and CUDA 12.
RUNTIMES = ["runtime", "kernel_runtime"]

def runtime_programs(name, releases = ["13.0"], **kwargs):
    """Builds RUNTIME_NAME for each runtime, with a test on each fake release and one on a GPU.

    Args:
      name: the end of the programs' names.
      releases: the drivers that the programs were recorded on.
      **kwargs: for cuda_program.
    """
    for runtime in RUNTIMES:
        program = "{}_{}".format(runtime, name)
        cuda_program(
            name = program,
            copts = UNOPTIMIZED,
            linkopts = ["-pthread", "-Wl,--allow-shlib-undefined"],
            toolkit = "@cuseam_cuda//:" + runtime,
            **kwargs
        )
        for release in releases:
            command_test(
                name = "{}_{}_test".format(runtime, release),
                size = "small",
                machine = ["--driver=" + release],
                program = program,
            )
        command_test(
            name = runtime + "_gpu_test",
            program = program,
            tags = ["exclusive", "gpu", "local"],
        )
