about: >-
  Nothing is touched. The server adds its defaults, also inside list items, and client-side apply
  owns them although nobody declared them.
source: https://github.com/crossplane/crossplane/issues/4509
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          serviceAccountName: default
          containers:
            - name: api
              image: example.com/api
              ports: [{containerPort: 8080}]
              readinessProbe: {httpGet: {port: 8080}}
              env:
                - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
          volumes:
            - {name: settings, configMap: {name: settings}}
            - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}
            - {name: scratch}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: report}
    spec:
      schedule: "0 4 1 1 *"
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: report, image: "example.com/report:3"}]
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: api}
    spec:
      podSelector: {matchLabels: {app: api}}
      ingress: [{ports: [{port: 8080}]}]
setup: |
  kubectl apply -f app.yaml
check: --manifests app.yaml
