about: There is no key, but since the outputs were recorded a person's tool has taken over a field inside each sealed
  value. Those fields have drifted, whatever they held.
check: --stack stack.json --live live.yaml
real:
- {kind: Secret, name: login, path: password, by: kubectl-patch}
- {kind: Deployment, name: web, path: image, by: kubectl-set}
doubtful:
- {kind: Secret, name: login}
- {kind: Deployment, name: web}
hidden: [maple-lantern-26, quartz-meadow-90, walnut-harbor-73]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl patch secret login -p '{"stringData":{"password":"quartz-meadow-90"}}'
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
