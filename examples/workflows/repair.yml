# Puts chosen findings back on request. Copy them from "Undo it" in the tracking issue.
name: Repair

on:
  workflow_dispatch:
    inputs:
      findings:
        description: The findings, each as ID@STAMP, with commas between them
        required: true

permissions:
  contents: read

concurrency: drift-repair

jobs:
  repair:
    runs-on: ubuntu-latest
    # Keep the kubeconfig that can write in an environment that needs an approval.
    environment: repair
    container:
      image: ghcr.io/OWNER/driftsift:0.2.0
      options: --user root # the checkout needs it
    steps:
      # For the ignore rules in driftsift.yaml.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # `driftsift rbac --all-releases --repair` prints the role that it needs.
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.REPAIR_KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - name: Repair
        env:
          FINDINGS: ${{ inputs.findings }}
        run: driftsift repair --all-releases --target production --finding "$FINDINGS" --yes
