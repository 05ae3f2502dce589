"""toml++'s separate headers, which the registry's module 3.4.0 has and keeps private.

Every other source of toml++ offers those, and not its single header.
"""

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "toml++-src",
    hdrs = glob(["include/toml++/**"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
"""

def _toml_headers(ctx):
    ctx.symlink(ctx.path(ctx.attr.single_header).dirname.get_child("include"), "include")
    ctx.file("BUILD.bazel", _BUILD)

toml_headers = repository_rule(
    implementation = _toml_headers,
    attrs = {"single_header": attr.label(doc = "toml.hpp, which is beside the folder `include`.")},
)
