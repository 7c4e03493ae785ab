about: A Release with a values file, a secret value and an automatic name is left alone.
env: {PULUMI_CONFIG_PASSPHRASE: correct horse}
check: --stack stack.json --live live.yaml
real: []
hidden: [maple-lantern-26]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
