about: The program has not changed, but a refresh finds an edited image. The update that undoes it takes over all of
  kubectl's fields, and so also removes a variable that the refresh did not see.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {kind: Deployment, name: web, path: image, overwritten: true}
- {kind: Deployment, name: web, path: DEBUG, overwritten: true}
recorded:
  provider: 4.32.0
  steps: |
    up
    kubectl set env deployment/web DEBUG=1
    kubectl set image deployment/web web=example.com/web:hotfix
    pulumi stack export --show-secrets --file stack.json
    pulumi preview --json --show-sames --refresh >preview.json
  afterwards: '`pulumi up --refresh` put the image back and removed the variable.'
