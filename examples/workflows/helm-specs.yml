# Renders the releases in a spec on each pull request, and sends the findings to code scanning too.
# That takes a licence for GitHub Code Security in a private repository. Without one, drop the last step.
name: Drift

on: pull_request

permissions:
  actions: read # the SARIF upload needs it in a private repository
  contents: read
  pull-requests: write
  security-events: write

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
          fetch-depth: 0 # for the base
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: OWNER/driftsift@v0.2.0
        id: drift
        env:
          # For each ${env:NAME} in the spec, such as the gaps that `driftsift adopt` leaves.
          API_AUTH_PASSWORD: ${{ secrets.API_AUTH_PASSWORD }}
        with:
          spec: deploy/releases.yaml
          target: production
          sarif: drift.sarif
      # An upload closes the alerts that it lacks, so a run that could not look sends none.
      - if: ${{ !cancelled() && steps.drift.outputs.unchecked == '0' }}
        uses: github/codeql-action/upload-sarif@v4.37.6
        with:
          sarif_file: drift.sarif
          # A folder without the sources, or the action hashes them and warns of each result.
          checkout_path: ${{ github.workspace }}/.github
