about: A Release's description comes from a resource that is being updated. This provider then shows compat as added
  and some two dozen options as deleted. Only the description may change.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2660
check: --stack stack.json --preview preview.json --live live.yaml
unknown:
- {comparison: change, kind: Release, name: api, path: description}
recorded:
  provider: 4.7.1
  steps: |
    mkdir tmp && helm package chart -d tmp && helm repo index tmp && rm -r chart
    python3 -m http.server 18879 --bind 127.0.0.1 --directory tmp >/dev/null 2>&1 &
    until_true curl -f http://127.0.0.1:18879/index.yaml
    up
    pulumi stack export --file stack.json
    edit 's/"small"/"large"/'
    pulumi preview --json >preview.json
