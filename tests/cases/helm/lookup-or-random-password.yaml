about: >-
  The chart reuses the passwords in its live Secret and generates them only if there are none. At
  install, the checksum on the pods came from a second, different set of random passwords, so it
  differs from the record even when the lookup works.
source: https://github.com/databus23/helm-diff/issues/263
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: db
    version: 1.0.0
  chart/values.yaml: |
    auth: {password: ""}
  chart/templates/login.yaml: |
    {{- $old := (lookup "v1" "Secret" .Release.Namespace "login").data | default dict }}
    {{- $password := .Values.auth.password | default ($old.password | default "" | b64dec) | default (randAlphaNum 20) }}
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    data:
      password: {{ b64enc $password }}
      dsn: {{ printf "postgres://app:%s@db/app" $password | b64enc }}
      cookie: {{ $old.cookie | default (randAlphaNum 32 | b64enc) }}
  chart/templates/db.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: db}
    spec:
      selector: {matchLabels: {app: db}}
      template:
        metadata:
          labels: {app: db}
          annotations:
            checksum/login: {{ include (print .Template.BasePath "/login.yaml") . | sha256sum | quote }}
        spec:
          containers:
            - name: db
              image: "postgres:16"
  releases.yaml: |
    releases:
      - name: db
        namespace: $NS
        chart: ./chart
setup: |
  helm install db ./chart
check: --spec releases.yaml
real: []
