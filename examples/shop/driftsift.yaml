# A recording: Pulumi 3.259 deployed index.js to Kubernetes 1.34, twice. Someone then set an image and
# a selector by hand, and a pull request changed one environment variable. `pulumi up` then failed in
# its preview. To see what `--skip-preview` did, add `-- pulumi up --skip-preview` to the check.
version: 1
target: production
sources:
  stacks: [stack.json]     # pulumi stack export
  previews: [preview.json] # PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi preview --json
  live: [live.yaml]        # kubectl get … -o yaml --show-managed-fields, in place of a cluster
