# Shows what Argo CD will deploy when the pull request is merged. It needs no cluster.
name: Deploy preview

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: drift-${{ github.ref }}
  cancel-in-progress: true

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # For the base, and for the tags that Applications are pinned to.
          fetch-depth: 0
      - uses: OWNER/driftsift@v0.2.0
        with:
          manifests: bootstrap # the root Application, or a folder of Applications
          offline: true # with a kubeconfig, as in kustomize.yml, it finds drift and failures too
