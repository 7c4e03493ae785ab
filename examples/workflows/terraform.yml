# What an OpenTofu plan changes inside its releases and manifests, and which edits it would overwrite.
# For Terraform, use hashicorp/setup-terraform. At night, `tofu init` and the input `terraform` are enough.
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
      - uses: opentofu/setup-opentofu@v2
        with:
          # The wrapper would copy the plan, with its secrets, into the step's outputs.
          tofu_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          umask 077
          tofu init -input=false
          KUBE_CONFIG_PATH=~/.kube/config tofu plan -input=false -lock=false -out "$RUNNER_TEMP/plan" >/dev/null
          tofu show -json "$RUNNER_TEMP/plan" >"$RUNNER_TEMP/plan.json"
      - uses: OWNER/driftsift@v0.2.0
        with:
          terraform: infra
          preview: ${{ runner.temp }}/plan.json
          target: production
