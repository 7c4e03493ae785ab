# Logs in to EKS with the job's own identity, so there is no secret to store. For GKE or AKS, swap
# the two login steps. Such a kubeconfig calls the cloud's CLI, so driftsift runs on the runner.
name: Drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read
  id-token: write
  issues: write

concurrency: drift-nightly

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v6.2.3
        with:
          role-to-assume: ${{ vars.DRIFT_READER_ROLE_ARN }}
          aws-region: eu-west-1
      - run: aws eks update-kubeconfig --name production
      - uses: OWNER/driftsift@v0.2.0
        with:
          all-releases: true
          target: production
