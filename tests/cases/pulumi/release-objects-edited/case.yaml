about: Inside a Release, an image is changed and a Service is deleted. Pulumi reads only Helm's record and sees
  neither.
source: https://github.com/pulumi/pulumi-kubernetes/pull/1677
check: --stack stack.json --live live.yaml
real:
- {kind: Deployment, name: api, path: image, by: kubectl-set}
- {kind: Service, name: api}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl set image deployment/api api=example.com/api:1.4-hotfix
    kubectl delete service api
