about: A stack from version 3 of the provider keeps stringData and unreduced quantities in its inputs, and leaves
  a last-applied annotation that holds the Secret in plain text. Nothing has drifted.
source: https://github.com/pulumi/pulumi-kubernetes/issues/644
check: --stack stack.json --live live.yaml --show-spurious
real: []
hidden: [maple-lantern-26]
recorded:
  provider: 3.30.2
  steps: |
    up
    pulumi stack export --show-secrets --file stack.json
