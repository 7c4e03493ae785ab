about: A password and an image are changed by hand. One secret variable has made the whole list of containers a
  secret in the state; the passphrase opens it, and no value from it is printed.
env: {PULUMI_CONFIG_PASSPHRASE: correct horse}
check: --stack stack.json --live live.yaml
real:
- {kind: Secret, name: login, path: password, by: kubectl-patch}
- {kind: Deployment, name: web, path: image, by: kubectl-set}
hidden: [maple-lantern-26, quartz-meadow-90, walnut-harbor-73]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    kubectl patch secret login -p '{"stringData":{"password":"quartz-meadow-90"}}'
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
