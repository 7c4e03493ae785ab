about: One image is fixed by hand, and the pull request changes only the environment of that Deployment. Deploying
  sends the whole object, the old image included. The hand edit to the Service is left alone, since Pulumi skips
  it.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Deployment, name: web, path: MODE}
- {kind: Deployment, name: web, path: image, by: kubectl-set, overwritten: true}
- {kind: Service, name: cache, path: selector, by: kubectl-patch, overwritten: false}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
    kubectl patch service cache -p '{"spec":{"selector":{"app":"cache-old"}}}'
    edit 's/"live"/"ready"/'
    pulumi preview --json >preview.json
