"""Bazel 7's built-in C++ rules, under the names that rules_cc gives them."""

load(":builtins.bzl", "BUILTINS")

CcInfo = BUILTINS.cc_info  # buildifier: disable=name-conventions
cc_common = BUILTINS.cc_common

# buildifier: disable=native-cc-binary
cc_binary = native.cc_binary

# buildifier: disable=native-cc-library
cc_library = native.cc_library

# buildifier: disable=native-cc-test
cc_test = native.cc_test

# buildifier: disable=native-cc-toolchain
cc_toolchain = native.cc_toolchain

# buildifier: disable=native-cc-toolchain-suite
cc_toolchain_suite = native.cc_toolchain_suite
