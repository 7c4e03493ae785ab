about: >-
  A value that helmfile had fetched is replaced by one in the file. With no base, nothing says where the deployed one
  came from, so it is hidden. The plain word that the log level had is still shown.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {{ toJson .Values }}
  first.txt: walnut-harbor-73
  other.txt: maple-garden-21
  helmfile.yaml: |
    releases:
      - name: web
        namespace: $NS
        chart: ./chart
        values: [{level: chatty, first: "ref+file://first.txt", other: "ref+file://other.txt"}]
setup: |
  helmfile sync
  sed -i 's|"ref+file://first.txt"|local|; s/chatty/quiet/' helmfile.yaml
check: --helmfile helmfile.yaml
real:
  - {comparison: change, kind: ConfigMap, name: settings}
  - {comparison: change, kind: Release, name: web}
hidden: [walnut-harbor-73, maple-garden-21]
shown: [chatty, quiet]
