about: The pull request drops two ConfigMaps, and one is protected. The preview was told to ignore that, but the deploy
  is not, and fails on it.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: ConfigMap, name: settings, failsDeploy: true}
- {comparison: change, kind: ConfigMap, name: other, failsDeploy: false}
shown: [pulumi state unprotect]
recorded:
  provider: 4.32.0
  steps: |
    up
    edit '/ConfigMap(/d'
    pulumi stack export --show-secrets --file stack.json
    PULUMI_OPTION_IGNORE_PROTECT=true pulumi preview --json --show-sames >preview.json
  afterwards: '`pulumi up --skip-preview` deleted one, and failed on the other.'
