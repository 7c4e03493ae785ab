about: >-
  A version bump empties a default password, so that the template draws one, and draws a word in a file that had another
  random word already. Helm has no record of the subchart, whose constant also turns random. The cookies were random
  before, which only the parent's record can show.
files:
  old/Chart.yaml: |
    {apiVersion: v2, name: db, version: 1.0.0}
  old/values.yaml: |
    password: maple-ferry-2291
  old/templates/secret.yaml: &secret |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData:
      password: {{ .Values.password | default (randAlphaNum 16) | quote }}
      cookie: {{ randAlphaNum 16 | quote }}
      deployed: {{ now | date "2006-01-02 15:04:05" | quote }}
  old/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: db}
    data:
      file: "build = {{ randAlpha 8 }}\nrealm = orchard"
  old/charts/cache/Chart.yaml: &cache |
    {apiVersion: v2, name: cache, version: 1.0.0}
  old/charts/cache/templates/secret.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: cache}
    stringData: {password: change-me, cookie: "{{ randAlphaNum 16 }}"}
  chart/Chart.yaml: |
    {apiVersion: v2, name: db, version: 2.0.0}
  chart/values.yaml: |
    password: ""
  chart/templates/secret.yaml: *secret
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: db}
    data:
      file: "build = {{ randAlpha 8 }}\nrealm = {{ randAlpha 8 }}"
  chart/charts/cache/Chart.yaml: *cache
  chart/charts/cache/templates/secret.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: cache}
    stringData: {password: "{{ randAlphaNum 16 }}", cookie: "{{ randAlphaNum 16 }}"}
  releases.yaml: |
    releases: [{name: db, namespace: $NS, chart: ./chart}]
setup: |
  helm4 install db ./old
check: --spec releases.yaml
real:
- {comparison: change, kind: Release, name: db, path: version}
- {comparison: change, kind: Secret, name: db, path: password}
- {comparison: change, kind: ConfigMap, name: db, path: file}
unknown:
- {comparison: change, kind: Secret, name: cache, path: password}
- {comparison: change, kind: Secret, name: cache, path: cookie}
hidden: [maple-ferry-2291]
