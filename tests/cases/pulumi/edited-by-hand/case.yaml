about: An image is changed, a Deployment is scaled to zero, a setting is edited and a Service is deleted, all by
  hand. Scaling to zero leaves the replicas with no manager.
source: https://github.com/pulumi/pulumi-kubernetes/issues/694
check: --stack stack.json --live live.yaml
real:
- {kind: Deployment, name: web, path: image, by: kubectl-set}
- {kind: Deployment, name: worker, path: spec.replicas}
- {kind: ConfigMap, name: settings, path: timeout, by: kubectl-patch}
- {kind: Service, name: cache}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
    kubectl scale deployment/worker --replicas 0
    kubectl patch configmap settings -p '{"data":{"timeout":"90s"}}'
    kubectl delete service cache
