# Stops a deploy that would erase an edit made in the cluster, such as a hotfix.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  deploy:
    runs-on: ubuntu-latest
    env:
      PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - uses: pulumi/actions@v7
      - run: pulumi install
        working-directory: infra
      - uses: OWNER/driftsift@v0.2.0
        with:
          pulumi-stack: production
          pulumi-preview: true
          project: infra
          fail-on: overwrite,unchecked
          post: none
      - run: pulumi up --yes --stack production
        working-directory: infra
