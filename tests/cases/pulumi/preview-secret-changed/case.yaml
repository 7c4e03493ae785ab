about: A preview hides every secret. Pulumi's own detailed diff says that the Secret's password changes, and that
  the Deployment, whose containers are hidden too, does not.
env: {PULUMI_CONFIG_PASSPHRASE: correct horse}
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Secret, name: login, path: data}
hidden: [maple-lantern-26, quartz-meadow-90, walnut-harbor-73]
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    edit 's/maple-lantern-26/quartz-meadow-90/'
    pulumi preview --json --show-sames >preview.json
