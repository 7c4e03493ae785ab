about: >-
  Three values are edited in a chart that also has random output. A key next to a random one
  changes, so does a date that comes from a value, and so does a checksum of a ConfigMap with
  nothing random in it. The token, nonce and timestamp beside them stay spurious.
source: https://github.com/databus23/helm-diff/issues/202
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: vault
    version: 1.0.0
  chart/values.yaml: |
    account: operator
    logLevel: info
    builtOn: "2024-03-09"
  chart/templates/keys.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: keys}
    data:
      token: {{ randAlphaNum 24 | b64enc }}
      account: {{ b64enc .Values.account }}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      logLevel: {{ .Values.logLevel }}
  chart/templates/vault.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: vault}
    spec:
      selector: {matchLabels: {app: vault}}
      template:
        metadata:
          labels: {app: vault}
          annotations:
            checksum/settings: {{ include (print .Template.BasePath "/settings.yaml") . | sha256sum | quote }}
            builtOn: {{ quote .Values.builtOn }}
            nonce: {{ randAlphaNum 8 | quote }}
            rolledAt: {{ now | unixEpoch | quote }}
        spec:
          containers:
            - name: vault
              image: "nginx:1.27"
  releases.yaml: |
    releases:
      - name: vault
        namespace: $NS
        chart: ./chart
        values: {account: auditor, logLevel: debug, builtOn: "2024-04-02"}
setup: |
  helm install vault ./chart
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: vault, path: values.account}
  - {comparison: change, kind: Release, name: vault, path: values.logLevel}
  - {comparison: change, kind: Release, name: vault, path: values.builtOn}
  - {comparison: change, kind: Secret, name: keys, path: account}
  - {comparison: change, kind: ConfigMap, name: settings, path: logLevel}
  - {comparison: change, kind: Deployment, name: vault, path: checksum}
  - {comparison: change, kind: Deployment, name: vault, path: builtOn}
