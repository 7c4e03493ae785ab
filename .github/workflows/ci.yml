name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      CARGO_TERM_COLOR: always
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@6323deb102c322ba6fcbdcafc7e3dddab59af2b6 # v2.9.2
        with:
          cache-directories: ~/.cache/driftsift-tests
          save-if: ${{ github.ref == 'refs/heads/main' }}
      # The runner's conda installs the linters, the control plane and Helm.
      - run: .ci/run
      - name: Run the cases on the oldest Kubernetes
        run: cargo test --locked --test integration 'cases::'
        env:
          DRIFTSIFT_TEST_OLDEST_KUBERNETES: "1"

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: docker build --tag driftsift .
      - name: Run each program in the image
        run: |
          docker run --rm --entrypoint sh driftsift -ec '
            driftsift --version
            helm3 version --short | grep ^v3
            helm4 version --short | grep ^v4
            helm version --short
            kustomize version
            git --version'
