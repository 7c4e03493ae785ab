about: The provider uses client-side apply, and the state is the backend's own compressed checkpoint. One image
  is changed by hand and one Deployment is only restarted.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2404
check: --stack prod.json.gz --live live.yaml
real:
- {kind: Deployment, name: web, path: image, by: kubectl-set}
recorded:
  provider: 4.32.0
  steps: |
    export PULUMI_DIY_BACKEND_GZIP=true
    pulumi config set kubernetes:enableServerSideApply false
    up
    edit 's/"live"/"ready"/'
    up
    cp ~/state/.pulumi/stacks/shop/prod.json.gz .
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
    kubectl rollout restart deployment/worker
