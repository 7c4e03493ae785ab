# What a pull request changes in each environment of a helmfile, and which edits it would overwrite.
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
    strategy:
      fail-fast: false
      matrix:
        environment: [staging, production]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # for the base
      # It has a context for each environment, of the same name.
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - name: Install helmfile
        uses: helmfile/helmfile-action@v2.4.7
        with:
          helmfile-args: version
      - uses: OWNER/driftsift@v0.2.0
        with:
          deploy-command: helmfile --environment ${{ matrix.environment }} apply
          context: ${{ matrix.environment }}
          target: ${{ matrix.environment }}
