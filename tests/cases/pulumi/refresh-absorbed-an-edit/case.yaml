about: An image is changed by hand and a refresh copies it into the stack's inputs, so the export agrees with the
  cluster. Only the field's manager shows it, and only a preview could say whether the program agrees.
check: --stack stack.json --live live.yaml
unknown:
- {kind: Deployment, name: web, path: image, by: kubectl-set}
recorded:
  provider: 4.32.0
  steps: |
    up
    kubectl set image deployment/web web=example.com/web:1.4-hotfix
    pulumi refresh --yes
    pulumi stack export --file stack.json
