# The easiest start: every Helm release in a cluster, every night, in one tracking issue.
name: Drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

concurrency: drift-nightly

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      # For the ignore rules in driftsift.yaml, once there are any.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # docs/reference/clusters.md shows how to make one that can only read.
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: OWNER/driftsift@v0.2.0
        with:
          all-releases: true
          target: production
