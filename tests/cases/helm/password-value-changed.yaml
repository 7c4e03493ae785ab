about: >-
  The chart would look up or generate a password, but here a value supplies it, and the spec changes
  that value. The two keys made from it really change, the generated cookie does not, and neither
  password may be printed.
source: https://github.com/hashicorp/terraform-provider-helm/issues/1287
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
  releases.yaml: |
    releases:
      - name: db
        namespace: $NS
        chart: ./chart
        values:
          auth: {password: walnut-harbour-92}
setup: |
  helm install db ./chart --set auth.password=pebble-lantern-15
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: db, path: values.auth.password}
  - {comparison: change, kind: Secret, name: login, path: password}
  - {comparison: change, kind: Secret, name: login, path: dsn}
hidden: [pebble-lantern-15, walnut-harbour-92, "postgres://app:pebble-lantern-15@db/app", "postgres://app:walnut-harbour-92@db/app"]
