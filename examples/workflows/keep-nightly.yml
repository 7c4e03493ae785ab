# Each night, writes the cluster's hotfixes into the code and opens a pull request for review.
# In the repository's settings, allow Actions to create pull requests. GitHub starts no workflow for a
# pull request that `github.token` opened, so close and reopen it to run your checks.
name: Keep hotfixes

on:
  schedule:
    - cron: "43 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency: drift-keep

jobs:
  keep:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    container:
      image: ghcr.io/OWNER/driftsift:0.2.0
      options: --user root # the checkout needs it
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # A role that only reads is enough, since keep writes to files.
      - name: Write the kubeconfig
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: umask 077 && mkdir -p ~/.kube && printenv KUBECONFIG_TEXT >~/.kube/config
      - name: Keep what can be kept
        run: |
          git config --global --add safe.directory "$PWD"
          # With 1, something was declined or not checked. The log says what, and the rest is kept.
          driftsift keep --manifests deploy --yes || [ $? = 1 ]
          git add --all
          git diff --cached --binary --output=/tmp/keep.patch
      - uses: actions/upload-artifact@v7
        with:
          name: keep
          path: /tmp/keep.patch
          retention-days: 1

  # Apart, so that the job that renders the code cannot write to the repository.
  propose:
    needs: keep
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: keep
          path: ${{ runner.temp }}
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -s "$RUNNER_TEMP/keep.patch" ] || exit 0
          git apply --index "$RUNNER_TEMP/keep.patch"
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message 'Keep the hotfixes that the cluster has'
          git push --force origin HEAD:refs/heads/driftsift/keep
          if [ -z "$(gh pr list --head driftsift/keep --json number --jq '.[]')" ]; then
            gh pr create --head driftsift/keep --title 'Keep the hotfixes that the cluster has' \
              --body 'These values were changed in the cluster. Merge to keep them in the next deploy.'
          fi
