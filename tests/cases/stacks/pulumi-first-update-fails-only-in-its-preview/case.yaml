about: A Service that Pulumi has never updated gets another port. The dry run in the preview leaves the old port to the
  creating manager, and two ports need names, so the server refuses it. The real update would take the old port over.
  This preview made no dry run, as one with only get and list does not.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Service, name: web, path: port=80}
- {comparison: change, kind: Service, name: web, path: port=81}
then: |
  exits 1 driftsift check --fail-on overwrite --stack stack.json --preview preview.json --live live.yaml
  PULUMI_OPTION_SKIP_PREVIEW=true driftsift check --fail-on overwrite --stack stack.json --preview preview.json --live live.yaml
recorded:
  provider: 4.32.0
  steps: |
    up
    edit 's/port: 80/port: 81/'
    pulumi stack export --show-secrets --file stack.json
    PULUMI_DISABLE_PROVIDER_PREVIEW=true pulumi preview --json --show-sames >preview.json
  afterwards: '`pulumi up` failed in its preview, and `pulumi up --skip-preview` worked.'
