# What a pull request changes in a Pulumi stack, and which edits in the cluster it would overwrite.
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
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      # With no command, this only installs the CLI.
      - uses: pulumi/actions@v7
      - run: pulumi install
        working-directory: infra
      - uses: OWNER/driftsift@v0.2.0
        with:
          pulumi-stack: production
          project: infra
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
