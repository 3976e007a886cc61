name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable && rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Download the pinned registry
        run: |
          tag=$(sed -n 's/^tag = "\(.*\)"$/\1/p' registry/pin.toml)
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/cl.xml" \
            "https://raw.githubusercontent.com/KhronosGroup/OpenCL-Docs/$tag/xml/cl.xml"
      - run: bash .ci/run "$RUNNER_TEMP/cl.xml"

  # These have no OpenCL driver, so the tests that need one show as ignored.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo xtask gen --check
      - run: cargo test
