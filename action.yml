name: driftsift
description: Find real drift between a Kubernetes cluster and Pulumi, Terraform, Helm, Argo CD or manifests
branding:
  icon: filter
  color: blue

inputs:
  # Sources. An input that says "one a line" takes several.
  deploy-command:
    description: >-
      `helm upgrade`, `helmfile apply`, `kubectl apply` or `pulumi up` as the pipeline has it, one a
      line. It is read, and never run.
  pulumi-stack:
    description: >-
      A Pulumi stack to export with the `pulumi` CLI, which must be installed and logged in.
  pulumi-preview:
    description: >-
      Whether to preview that stack too: `true`, `false`, or `auto` (on a trusted pull request).
    default: auto
  pulumi-refresh:
    description: Whether that preview refreshes first, as the deploy does.
    default: "false"
  terraform:
    description: >-
      Folders whose state to read with `tofu` or `terraform`, one a line. Each must be initialised.
  project:
    description: The folder of a stack's code.
  stack:
    description: Pulumi exports or Terraform states, one a line.
  preview:
    description: Pulumi previews or Terraform plans as JSON, one a line.
  spec:
    description: Helm specs, one a line.
  helmfile:
    description: A helmfile to run `helmfile` on, which must be installed.
  environment:
    description: That helmfile's environment.
  rendered:
    description: >-
      `[NAMESPACE/]NAME=FILE` for a release that a script rendered, one a line.
  release:
    description: Helm releases as `[NAMESPACE/]NAME`, one a line.
  all-releases:
    description: Whether to check every Helm release.
    default: "false"
  argocd:
    description: Whether to check what Argo CD's Applications have deployed.
    default: "false"
  flux:
    description: Whether to check what Flux's Kustomizations and HelmReleases deploy, starting from those in the cluster.
    default: "false"
  manifests:
    description: Manifest files, folders or kustomizations, one a line.
  base-manifests:
    description: The same manifests as the base branch has them, one a line.
  base-ref:
    description: >-
      The branch, tag or commit to compare with, or `none`. By default a pull request's base.
  offline:
    description: >-
      Whether to compare with the base alone: `true`, `false`, or `auto` (for a fork's pull request
      that has no kubeconfig).
    default: auto
  deploys:
    description: What the pipeline deploys, which is `all` or what has `changed` since the base.
  undeclared:
    description: Whether to also report objects that people made by hand.
    default: "false"
  namespace:
    description: >-
      The namespaces to look for releases and applications in, one a line. The first is also for
      what names none.
  exclude-namespace:
    description: Namespaces to leave out, one a line.
  config:
    description: The configuration file, if it is not `driftsift.yaml`.
  working-directory:
    description: The folder that other paths start from.
    default: .

  # The cluster.
  kubeconfig:
    description: A kubeconfig's path. By default, the one that an earlier step left behind.
  kubeconfig-output:
    description: The Pulumi stack output that holds the kubeconfig.
  context:
    description: The kubeconfig context.
  live:
    description: Dumps to read in place of a cluster, one a line.
  dry-run:
    description: Whether a server-side dry run may settle unknowns.
    default: "false"
  timeout:
    description: How long the check may take, such as `5m`.
  concurrency:
    description: How many requests to send to the cluster at once.

  # The verdict and the report.
  target:
    description: >-
      A name for what is checked. By default the configuration's, `pulumi-stack`, or `default`.
  fail-on:
    description: >-
      What fails the step: `drift`, `change`, `overwrite`, `unknown`, `unchecked` or `never`,
      separated by commas. The default depends on the event.
  baseline:
    description: An earlier JSON report, whose findings are ignored while they stay the same.
  show-spurious:
    description: Whether to list spurious differences, besides counting them.
    default: "false"
  why:
    description: The id of a finding, whose reasoning is printed in the log.
  show-values:
    description: >-
      `all`, `code` (what the repository says), `none`, or `auto` (`code` in a public repository
      and for a fork, and else `all`).
    default: auto
  mask-env:
    description: Environment variables whose values are secret, one a line.
  untrusted:
    description: >-
      Whether the files may be hostile: `true`, `false`, or `auto` (if they can come from a fork).
    default: auto
  allow-env:
    description: Environment variables that an untrusted spec or deploy command may read, one a line.
  sarif:
    description: A file to write SARIF to.

  # GitHub.
  post:
    description: >-
      `comment`, `issue`, `none`, or `auto` (the comment on a pull request, the issue on a
      schedule).
    default: auto
  name:
    description: >-
      Each name has its own comment or issue. By default the target, or `fleet` for several.
  review:
    description: Whether to write review comments on the lines of the diff.
    default: "true"
  labels:
    description: Labels for a new tracking issue, one a line.
  reports:
    description: >-
      Reports of other jobs, or folders of them, one a line. They are published in place of a check.
  expect:
    description: The targets that `reports` should hold, separated by commas or lines.
  github-token:
    description: The token to write with.
    default: ${{ github.token }}
  author:
    description: The login that the token writes as. By default, GitHub is asked.

  # The program.
  runtime:
    description: >-
      `container`, `native`, or `auto` (the container wherever it can work).
    default: auto
  image:
    description: An image to run in place of the release's.
  binary:
    description: A driftsift binary to run in place of the release's.
  release-url:
    description: A mirror of the release's files.
  cache:
    description: Whether to keep public charts in GitHub's cache.
    default: "true"

outputs:
  verdict:
    description: >-
      The first that applies of `drift`, `unchecked`, `unknown`, `change`, `overwrite`,
      `unchanged` (offline) and `clean`.
    value: ${{ steps.driftsift.outputs.verdict }}
  drift:
    description: How many real differences the cluster has.
    value: ${{ steps.driftsift.outputs.drift }}
  change:
    description: How many real differences a deploy would make.
    value: ${{ steps.driftsift.outputs.change }}
  overwrite:
    description: How many differences a deploy overwrites or fails on, or may.
    value: ${{ steps.driftsift.outputs.overwrite }}
  unknown:
    description: How many differences the evidence cannot settle.
    value: ${{ steps.driftsift.outputs.unknown }}
  unchecked:
    description: How many causes kept something from being checked, missing reports included.
    value: ${{ steps.driftsift.outputs.unchecked }}
  ignored:
    description: How many differences were ignored on request.
    value: ${{ steps.driftsift.outputs.ignored }}
  spurious:
    description: How many spurious differences were filtered.
    value: ${{ steps.driftsift.outputs.spurious }}
  report:
    description: The JSON report's path, if the check wrote one.
    value: ${{ steps.driftsift.outputs.report }}
  comment-url:
    description: The comment's URL, if there is one.
    value: ${{ steps.driftsift.outputs.comment-url }}
  issue-url:
    description: The tracking issue's URL, if this run wrote to it.
    value: ${{ steps.driftsift.outputs.issue-url }}
  runtime:
    description: >-
      `container` or `native`.
    value: ${{ steps.driftsift.outputs.runtime }}

runs:
  using: composite
  steps:
    # The cache only saves downloads, so it never fails the job.
    - if: inputs.cache == 'true' && inputs.reports == ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      with:
        path: ~/.cache/driftsift/charts
        key: driftsift-charts-
        restore-keys: driftsift-charts-

    - id: driftsift
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/main.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_DEPLOY_COMMAND: ${{ inputs.deploy-command }}
        INPUT_PULUMI_STACK: ${{ inputs.pulumi-stack }}
        INPUT_PULUMI_PREVIEW: ${{ inputs.pulumi-preview }}
        INPUT_PULUMI_REFRESH: ${{ inputs.pulumi-refresh }}
        INPUT_TERRAFORM: ${{ inputs.terraform }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_STACK: ${{ inputs.stack }}
        INPUT_PREVIEW: ${{ inputs.preview }}
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_HELMFILE: ${{ inputs.helmfile }}
        INPUT_ENVIRONMENT: ${{ inputs.environment }}
        INPUT_RENDERED: ${{ inputs.rendered }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_ALL_RELEASES: ${{ inputs.all-releases }}
        INPUT_ARGOCD: ${{ inputs.argocd }}
        INPUT_FLUX: ${{ inputs.flux }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_BASE_MANIFESTS: ${{ inputs.base-manifests }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_OFFLINE: ${{ inputs.offline }}
        INPUT_DEPLOYS: ${{ inputs.deploys }}
        INPUT_UNDECLARED: ${{ inputs.undeclared }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_EXCLUDE_NAMESPACE: ${{ inputs.exclude-namespace }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_KUBECONFIG: ${{ inputs.kubeconfig }}
        INPUT_KUBECONFIG_OUTPUT: ${{ inputs.kubeconfig-output }}
        INPUT_CONTEXT: ${{ inputs.context }}
        INPUT_LIVE: ${{ inputs.live }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_CONCURRENCY: ${{ inputs.concurrency }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHOW_SPURIOUS: ${{ inputs.show-spurious }}
        INPUT_WHY: ${{ inputs.why }}
        INPUT_SHOW_VALUES: ${{ inputs.show-values }}
        INPUT_MASK_ENV: ${{ inputs.mask-env }}
        INPUT_UNTRUSTED: ${{ inputs.untrusted }}
        INPUT_ALLOW_ENV: ${{ inputs.allow-env }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_REVIEW: ${{ inputs.review }}
        INPUT_LABELS: ${{ inputs.labels }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_AUTHOR: ${{ inputs.author }}
        INPUT_RUNTIME: ${{ inputs.runtime }}
        INPUT_IMAGE: ${{ inputs.image }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_RELEASE_URL: ${{ inputs.release-url }}
        INPUT_CACHE: ${{ inputs.cache }}

    # Only a trusted run that has fetched a new chart gives a key.
    - if: ${{ !cancelled() && steps.driftsift.outputs.cache-key != '' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      with:
        path: ~/.cache/driftsift/charts
        key: driftsift-charts-${{ steps.driftsift.outputs.cache-key }}
