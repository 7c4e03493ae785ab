about: >-
  Someone overwrites a password that the chart generated. That the field differs on every render
  excuses it in the change comparison only: the record says what it should be.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: vault
    version: 1.0.0
  chart/templates/keys.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: keys}
    data:
      password: {{ randAlphaNum 24 | b64enc }}
      token: {{ randAlphaNum 24 | b64enc }}
  releases.yaml: |
    releases:
      - name: vault
        namespace: $NS
        chart: ./chart
setup: |
  helm install vault ./chart
  kubectl patch secret keys -p '{"stringData": {"password": "typed-in-a-hurry-77"}}'
check: --spec releases.yaml
real:
  - {kind: Secret, name: keys, path: password, by: kubectl}
hidden: [typed-in-a-hurry-77]
