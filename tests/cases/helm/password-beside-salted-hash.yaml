about: A password changes, and the Secret holds only its salted hash. The checksum of a Secret with a random key is volatile.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    {}
  chart/templates/a.yaml: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: s
    stringData:
      auth: {{ htpasswd .Values.user .Values.password }}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        values: {user: bob, password: pewter-gull-14}
setup: |
  helm install app ./chart --set user=alice,password=pewter-gull-14
check: --spec releases.yaml
hidden:
- pewter-gull-14
real:
- comparison: change
  kind: Release
  name: app
  path: values.user
- comparison: change
  kind: Secret
  name: s
  path: auth
