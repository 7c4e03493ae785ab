about: The pull request drops a Patch that has `pulumi.com/patchForce`. The ConfigMap loses a key. The annotation only
  told Pulumi how to patch, and is no change to it.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: ConfigMap, name: resolver, path: forward, edit: removed}
spurious: [deployer-directions]
recorded:
  provider: 4.32.0
  steps: |
    kubectl create configmap resolver --from-literal zone=east
    up
    edit '/ConfigMapPatch/d'
    pulumi stack export --show-secrets --file stack.json
    pulumi preview --json --show-sames >preview.json
  afterwards: The deploy left the ConfigMap with `zone` alone.
