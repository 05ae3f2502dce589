"""Runs a test of CUDA driver code on every release."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//fake_driver/profiles:releases.bzl", "RELEASES")
load("//tools/build:command_test.bzl", "command_test")

# What a cc_test takes and a cc_binary does not, or does not pass on.
_OF_EACH_TEST = ["args", "env", "env_inherit", "flaky", "shard_count", "size", "timeout"]

def driver_matrix_test(name, releases = RELEASES, machine = [], gpu = True, tags = [], on_gpu = False, on_gpu_options = [], **kwargs):
    """Use it in place of cc_test. The program is compiled once, as <name>_binary.

    It declares <name>_<release> over each fake library, and the suite <name> of those.

    Args:
      name: the name of the suite.
      releases: those to run on, such as ["12.0", "12.8", "absent"].
      machine: options for `cuseam run`, such as ["--gpus", "8xH100", "--strict"]. They may name
        files of `data` with $(rootpath).
      gpu: whether to declare <name>_gpu, which uses the machine's driver and has the tag "gpu".
      tags: for every test.
      on_gpu: whether to declare <name>_gpu_<release>, which put the mask over the machine's driver and
        have the tag "gpu", and the suite <name>_on_gpu of those. One that is newer than the driver
        says that it is skipped.
      on_gpu_options: for those tests, in place of `machine`, such as ["--any-runtime", "--strict"].
      **kwargs: the attributes of a cc_test.
    """
    each = {key: kwargs.pop(key) for key in _OF_EACH_TEST if key in kwargs}
    each.update(program = name + "_binary", data = kwargs.get("data", []), visibility = kwargs.get("visibility"))
    kwargs.setdefault("testonly", True)
    cc_binary(name = name + "_binary", tags = tags, **kwargs)

    for release in releases:
        command_test(
            name = "{}_{}".format(name, release),
            machine = machine + ["--require-kernels", "--driver", release],
            tags = tags,
            **each
        )
    native.test_suite(
        name = name,
        tags = [tag for tag in tags if tag == "manual"],
        tests = ["{}_{}".format(name, release) for release in releases],
        visibility = kwargs.get("visibility"),
    )
    gpu_tags = tags + ["exclusive", "gpu", "local"]
    if gpu:
        command_test(name = name + "_gpu", tags = gpu_tags, **each)
    if not on_gpu:
        return

    masked = [release for release in releases if release not in ["stub", "absent"]]
    if not masked:
        fail("on_gpu needs a release other than stub and absent")
    for release in masked:
        command_test(
            name = "{}_gpu_{}".format(name, release),
            machine = on_gpu_options + ["--on-gpu", "--skip-newer", "--driver", release],
            may_skip = True,
            tags = gpu_tags,
            **each
        )
    native.test_suite(
        name = name + "_on_gpu",
        tags = [tag for tag in tags if tag == "manual"],
        tests = ["{}_gpu_{}".format(name, release) for release in masked],
        visibility = kwargs.get("visibility"),
    )
