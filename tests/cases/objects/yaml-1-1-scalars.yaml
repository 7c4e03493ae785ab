about: >-
  kubectl reads YAML 1.1, where 0440 is octal, yes and off are booleans, 1_000 is a number and <<
  merges a map. Quoted, they stay strings, and so does a bare date. Nothing has drifted.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels: &labels {app: web}
    spec:
      selector: {matchLabels: *labels}
      template:
        metadata:
          labels:
            <<: *labels
            tier: front
        spec:
          enableServiceLinks: off
          securityContext: {runAsNonRoot: yes, runAsUser: 1_000, fsGroup: 0x7D0}
          containers: [{name: web, image: "nginx:1.27"}]
          volumes: [{name: keys, secret: {secretName: keys, defaultMode: 0440}}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      cache: "yes"
      umask: "0440"
      since: 2024-03-01
setup: |
  kubectl apply -f app.yaml
check: --manifests app.yaml
