"""Reproducible Python wheels, made with no Python."""

load(":archive.bzl", "STAGE", "places_of")

_PACK = r"""
set -euo pipefail
export LC_ALL=C
zipper=$PWD/$1 output=$PWD/$2 dist_info=$3 tag=$4; shift 4
""" + STAGE + r"""
cd "$stage"
umask 022
printf 'Wheel-Version: 1.0\nGenerator: cuseam\nRoot-Is-Purelib: false\nTag: %s\n' "$tag" >"$dist_info/WHEEL"
mapfile -t files < <(find -- * -type f ! -path "$dist_info/*" | sort && find "$dist_info" -type f | sort)
for file in "${files[@]}"; do
  digest=$(printf "$(sha256sum <"$file" | cut -c1-64 | sed 's/../\\x&/g')" | base64 | tr '+/' '-_' | tr -d =)
  echo "$file,sha256=$digest,$(wc -c <"$file")"
done >"$dist_info/RECORD"
echo "$dist_info/RECORD,," >>"$dist_info/RECORD"
"$zipper" cC "$output" "${files[@]}" "$dist_info/RECORD"
"""

def _wheel(ctx):
    release = "{}-{}".format(ctx.attr.distribution, ctx.attr.version)
    dist_info = release + ".dist-info"
    output = ctx.actions.declare_file("{}-{}.whl".format(release, ctx.attr.tag))
    places = places_of(ctx.attr.files) | {
        dist_info + "/" + place: file
        for place, file in places_of(ctx.attr.dist_info).items()
    }
    arguments = [ctx.executable._zipper.path, output.path, dist_info, ctx.attr.tag]
    for place, file in places.items():
        arguments += [file.path, place]
    ctx.actions.run_shell(
        arguments = arguments,
        command = _PACK,
        inputs = places.values(),
        mnemonic = "Wheel",
        outputs = [output],
        tools = [ctx.executable._zipper],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

wheel = rule(
    implementation = _wheel,
    attrs = {
        "dist_info": attr.label_keyed_string_dict(allow_files = True, doc = "The folder of each within .dist-info."),
        "distribution": attr.string(mandatory = True),
        "files": attr.label_keyed_string_dict(allow_files = True, doc = "The folder of each."),
        "tag": attr.string(mandatory = True),
        "version": attr.string(mandatory = True),
        "_zipper": attr.label(default = "@cuseam_zipper//:zipper", allow_files = True, executable = True, cfg = "exec"),
    },
)
