# A recording: Pulumi 3.259 deployed index.js to Kubernetes 1.34. Someone then set an image and a
# selector by hand, and a pull request changed one environment variable.
version: 1
target: production
sources:
  stacks: [stack.json]     # pulumi stack export
  previews: [preview.json] # pulumi preview --json
  live: [live.yaml]        # kubectl get … -o yaml --show-managed-fields, in place of a cluster
