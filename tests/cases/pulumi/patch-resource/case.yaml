about: The stack patches one key of a ConfigMap that belongs to someone else. That key is overwritten by hand, which
  is drift. The owner's keys, one edited and one added, are none of this stack's business.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2682
check: --stack stack.json --live live.yaml
real:
- {kind: ConfigMap, name: dns, path: forward, by: kubectl-patch}
recorded:
  provider: 4.32.0
  steps: |
    kubectl create namespace shop
    kubectl create configmap dns --from-literal cache=30
    up
    pulumi stack export --file stack.json
    kubectl patch configmap dns -p '{"data":{"cache":"60","log":"on","forward":"10.0.0.9"}}'
