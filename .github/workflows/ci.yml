name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, .ci/cross]
    runs-on: ubuntu-24.04
    # The scripts install what they need, and the linters' verdicts depend on their versions.
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # The scripts use it to install GCC 16, CMake 4.4 and the cross compilers.
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
          post-cleanup: none
      - run: ${{ matrix.script }}
