about: The provider gets another clusterIdentifier, so Pulumi replaces all its resources and compares none. That the
  preview hides the Secret's data makes its replacement no less certain.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: ConfigMap, name: settings-330ecd89, edit: replaced}
- {comparison: change, kind: Secret, name: login-5bb3f471, edit: replaced}
hidden: [maple-lantern-26]
recorded:
  provider: 4.32.0
  steps: |
    up
    edit s/blue/green/
    pulumi stack export --show-secrets --file stack.json
    pulumi preview --json --show-sames >preview.json
  afterwards: The deploy replaced both objects.
