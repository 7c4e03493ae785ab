about: The program ignores the replicas and every container's image of one Deployment. Those edits are ignored;
  the edit to its environment is not.
check: --stack stack.json --live live.yaml
real:
- {kind: Deployment, name: web, path: MODE}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl scale deployment/web --replicas 5
    kubectl set image deployment/web web=example.com/web:1.5
    kubectl set env deployment/web MODE=test
