# Every night: the edits that Argo CD and Flux do not notice, and objects that people made by hand.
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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # for the commit that each app has applied
      # docs/reference/clusters.md shows how to make one that can only read.
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: OWNER/driftsift@v0.2.0
        with:
          argocd: true
          flux: true # keep the one that you use
          undeclared: true
          target: production
