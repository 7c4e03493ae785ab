# A job for each cluster, and one tracking issue for them all.
name: Fleet drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency: drift-fleet

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        cluster: [eu, us, asia]
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: OWNER/driftsift@v0.2.0
        id: drift
        with:
          all-releases: true
          context: ${{ matrix.cluster }}
          target: ${{ matrix.cluster }}
          post: none
      - if: ${{ !cancelled() && steps.drift.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: drift-${{ matrix.cluster }}
          path: ${{ steps.drift.outputs.report }}

  publish:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      issues: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: drift-*
          path: reports
      - uses: OWNER/driftsift@v0.2.0
        with:
          reports: reports
          expect: eu,us,asia
