# What Flux will deploy once a pull request is merged. It needs no cluster, so it works for forks too.
# To see what the merge overwrites as well, write a kubeconfig as in gitops-nightly.yml, and drop `offline`.
name: Flux

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: flux-${{ github.ref }}
  cancel-in-progress: true

jobs:
  changes:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        cluster: [staging, production]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # for the base, and for any tag that a source follows
      - uses: OWNER/driftsift@v0.2.0
        with:
          manifests: clusters/${{ matrix.cluster }}
          offline: true
          target: ${{ matrix.cluster }}
