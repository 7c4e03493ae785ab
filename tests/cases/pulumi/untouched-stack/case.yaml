about: Nobody touches a stack with an auto-named object, a Secret, a custom resource with defaults, a Role with
  an empty list, the children of a ConfigFile and of a Chart, and a resource that is not Kubernetes at all.
source: https://github.com/pulumi/pulumi-kubernetes/issues/3538
env: {PULUMI_CONFIG_PASSPHRASE: correct horse}
check: --stack stack.json --live live.yaml
real: []
hidden: [maple-lantern-26]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
