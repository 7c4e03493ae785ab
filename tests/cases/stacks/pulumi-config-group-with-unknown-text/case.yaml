about: The text of two ConfigGroups comes from a database that is being resized, so the preview lists their children as
  deleted. The newer kind warns of that without a URN, and the older kind only shows an unknown input.
check: --stack stack.json --preview preview.json --live live.yaml
real: []
unknown:
- {comparison: change, kind: ConfigMap, name: newer}
- {comparison: change, kind: ConfigMap, name: older}
recorded:
  provider: 4.32.0
  steps: |
    up
    edit s/small/large/
    pulumi stack export --show-secrets --file stack.json
    pulumi preview --json --show-sames >preview.json
  afterwards: The deploy deleted nothing.
