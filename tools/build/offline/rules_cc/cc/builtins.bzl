"""Built-in globals, which a file cannot export under their own names."""

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
BUILTINS = struct(cc_common = cc_common, cc_info = CcInfo)
