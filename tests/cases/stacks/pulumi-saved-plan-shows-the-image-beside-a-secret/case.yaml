about: A hotfix stopped the first preview, so this one was told to go on, and to print its plan. It has the deletion
  that the first lacked, and the new image beside the secret variable. The deploy still fails on the hotfix.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {kind: Deployment, name: worker, path: image, by: kubectl-set, failsDeploy: true}
- {comparison: change, kind: Deployment, name: worker, path: args}
- {comparison: change, kind: Deployment, name: web, path: image, restarts: true}
- {comparison: change, kind: ConfigMap, name: old, edit: removed}
hidden: [walnut-harbor-73]
shown: ['web:1.5']
recorded:
  provider: 4.32.0
  steps: |
    pulumi config set --secret licence maple-lantern-26
    up
    edit 's/fast=1/fast=2/'
    up
    kubectl set image deployment/worker worker=example.com/worker:hotfix
    edit 's/fast=2/fast=3/; s,web:1.4,web:1.5,; /"old"/d'
    pulumi stack export --show-secrets --file stack.json
    PULUMI_K8S_ENABLE_PATCH_FORCE=true PULUMI_OPTION_SAVE_PLAN=/dev/stdout PULUMI_OPTION_SHOW_SECRETS=true \
      pulumi preview --json --show-sames | cat >preview.json
  afterwards: A plain preview failed on a conflict with kubectl-set, and had no step for the ConfigMap.
