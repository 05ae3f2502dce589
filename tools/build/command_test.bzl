"""Runs a test program that is compiled once, in more than one way."""

def _quote(word):
    return "'" + word.replace("'", "'\\''") + "'"

def _command_test(ctx):
    expand = lambda word: ctx.expand_location(word, ctx.attr.data)
    programs = [ctx.attr.program]
    words = ["./" + ctx.executable.program.short_path]
    if ctx.attr.machine:
        programs.append(ctx.attr._cuseam)
        words = [ctx.executable._cuseam.short_path, "run"] + [expand(word) for word in ctx.attr.machine] + ["--"] + words
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    line = '{} "$@" || {{ status=$?; [ $status = 77 ] || exit $status; }}' if ctx.attr.may_skip else 'exec {} "$@"'
    ctx.actions.write(script, ("#!/bin/sh\n" + line + "\n").format(" ".join([_quote(word) for word in words])), is_executable = True)
    runfiles = ctx.runfiles(ctx.files.data).merge_all([program[DefaultInfo].default_runfiles for program in programs])
    return [DefaultInfo(executable = script, runfiles = runfiles), RunEnvironmentInfo({name: expand(value) for name, value in ctx.attr.env.items()}, ctx.attr.env_inherit)]

command_test = rule(
    implementation = _command_test,
    attrs = {
        "data": attr.label_list(allow_files = True, doc = "Files that the other attributes may name."),
        "env": attr.string_dict(),
        "env_inherit": attr.string_list(),
        "machine": attr.string_list(doc = "If given, the options of the `cuseam run` that it runs under."),
        "may_skip": attr.bool(doc = "Whether exit status 77 is no failure. Bazel has no status for a skip."),
        "program": attr.label(executable = True, cfg = "target", mandatory = True),
        "_cuseam": attr.label(default = "//tools:cuseam", executable = True, cfg = "target"),
    },
    test = True,
)
