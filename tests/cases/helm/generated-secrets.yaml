about: >-
  The chart makes a password, an identifier, a certificate and a timestamp anew on every render, and
  puts a checksum of them on the pods. Nothing else differs.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2649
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
      instance: {{ uuidv4 | b64enc }}
      username: {{ b64enc "operator" }}
  chart/templates/tls.yaml: |
    {{- $ca := genCA "vault-ca" 365 }}
    {{- $cert := genSignedCert "vault" nil (list "vault") 365 $ca }}
    apiVersion: v1
    kind: Secret
    metadata: {name: tls}
    data:
      ca.crt: {{ b64enc $ca.Cert }}
      tls.crt: {{ b64enc $cert.Cert }}
      tls.key: {{ b64enc $cert.Key }}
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
            checksum/keys: {{ include (print .Template.BasePath "/keys.yaml") . | sha256sum | quote }}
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
setup: |
  helm install vault ./chart
check: --spec releases.yaml
real: []
