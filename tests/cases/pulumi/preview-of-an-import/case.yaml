about: A release that helm installed is imported with the same chart, version and values. The repository and the
  timeout, which Helm does not record, are no change.
source: https://github.com/pulumi/pulumi-kubernetes/pull/1818
check: --preview preview.json --live live.yaml
real: []
recorded:
  provider: 4.32.0
  steps: |
    mkdir tmp && helm package chart -d tmp && helm repo index tmp && rm -r chart
    python3 -m http.server 18879 --bind 127.0.0.1 --directory tmp >/dev/null 2>&1 &
    until_true curl -f http://127.0.0.1:18879/index.yaml
    helm install api api --repo http://127.0.0.1:18879 --create-namespace --set replicas=2
    pulumi preview --json --show-sames >preview.json
