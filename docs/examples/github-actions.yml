# Runs a project's tests on every driver release, on a runner with no GPU.
# Copy it to .github/workflows/, and change the two commands at the end.
name: CUDA drivers

on: [push, pull_request]

jobs:
  matrix:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true # cuseam is in third_party/cuseam.

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/cuseam
          key: cuseam-${{ hashFiles('third_party/cuseam/**') }}

      - if: steps.cache.outputs.cache-hit != 'true'
        working-directory: third_party/cuseam
        run: |
          export CONDA_EXE="$CONDA/bin/conda"
          tools/bazel build //:dist
          tar -C ~ -xf bazel-bin/cuseam.tar.gz

      - run: ~/cuseam/bin/cuseam audit --min-driver 12.0 ~/cuseam/libexec/cuseam/examples/all_reduce
      - run: >-
          ~/cuseam/bin/cuseam matrix --gpus 8xH100 --junit matrix.xml --html matrix.html
          --markdown "$GITHUB_STEP_SUMMARY"
          -- ~/cuseam/libexec/cuseam/examples/all_reduce --ranks 8

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: matrix
          path: matrix.*
