about: The program throws halfway. The preview is well formed and short; what it lacks is unchecked, not deleted.
check: --stack stack.json --preview preview.json --live live.yaml
unchecked: true
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    edit 's/^new k8s.core.v1.Service("web"/throw new Error("no such region");\n&/'
    pulumi preview --json >preview.json || true
