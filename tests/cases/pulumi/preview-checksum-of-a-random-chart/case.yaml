about: This provider hashes the rendered chart, which has a random token, so every preview shows an update. Nothing
  changes.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2649
check: --stack stack.json --preview preview.json --live live.yaml
real: []
recorded:
  provider: 4.5.5
  steps: |
    up
    pulumi stack export --file stack.json
    pulumi preview --json >preview.json
