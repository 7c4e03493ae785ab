# Builds an overlay from the pull request and from its base, and compares both with the cluster.
name: Drift

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: drift-${{ github.ref }}
  cancel-in-progress: true

jobs:
  drift:
    # Neither a fork nor Dependabot gets the secrets, so neither can reach the cluster.
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # With no credentials left behind, the base commit cannot be fetched later.
          fetch-depth: 0
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: OWNER/driftsift@v0.2.0
        with:
          manifests: overlays/production
          target: production
