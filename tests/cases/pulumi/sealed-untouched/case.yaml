about: There is no key, as with an ordinary export from Pulumi Cloud. The Secret still has the resourceVersion,
  and the Deployment the generation, that the outputs recorded, so the sealed values cannot have changed.
check: --stack stack.json --live live.yaml
real: []
hidden: [maple-lantern-26, quartz-meadow-90, walnut-harbor-73]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
