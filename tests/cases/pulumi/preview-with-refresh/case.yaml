about: 'The preview was made with a refresh, so it shows the hand edit as an update. The program has not changed:
  this is drift that deploying would overwrite, and no change.'
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {kind: Deployment, name: web, path: image, by: kubectl-set, overwritten: true}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
    pulumi preview --json --refresh >preview.json
