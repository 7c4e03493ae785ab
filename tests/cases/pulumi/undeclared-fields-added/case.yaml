about: An environment variable and a label that the program never declared are added by hand.
source: https://github.com/pulumi/pulumi-kubernetes/issues/3262
check: --stack stack.json --live live.yaml
real:
- {kind: Deployment, name: web, path: SKIP_PAYMENT_CHECK, by: kubectl-set}
- {kind: Namespace, name: shop, path: enforce, by: kubectl-label}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl set env deployment/web SKIP_PAYMENT_CHECK=1
    kubectl label namespace shop pod-security.kubernetes.io/enforce=privileged
