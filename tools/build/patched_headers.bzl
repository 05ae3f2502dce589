"""A header-only library with a patch, wherever the build got it from."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

def _patched_headers(ctx):
    copies = []
    for header in ctx.attr.library[CcInfo].compilation_context.direct_headers:
        copy = ctx.actions.declare_file(ctx.label.name + "/" + header.path.split("/include/")[-1])
        ctx.actions.expand_template(template = header, output = copy, substitutions = ctx.attr.replacements)
        copies.append(copy)
    folder = "/".join([part for part in [ctx.bin_dir.path, ctx.label.workspace_root, ctx.label.package, ctx.label.name] if part])
    context = cc_common.create_compilation_context(headers = depset(copies), system_includes = depset([folder]))
    return [CcInfo(compilation_context = context)]

patched_headers = rule(
    implementation = _patched_headers,
    attrs = {
        "library": attr.label(providers = [CcInfo], doc = "Its headers are under a folder `include`."),
        "replacements": attr.string_dict(),
    },
)
