about: >-
  A template leaves nulls, empty collections and zero values behind. The server drops them or puts
  its default in their place, so the live object means what was declared.
source: https://github.com/argoproj/argo-cd/issues/18142
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      creationTimestamp: null
      labels: {}
      annotations:
    spec:
      paused: false
      minReadySeconds: 0
      strategy: {}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}, annotations: {}}
        spec:
          hostNetwork: false
          priorityClassName: ""
          nodeSelector: {}
          tolerations: []
          affinity:
          containers:
            - name: web
              image: "nginx:1.27"
              imagePullPolicy: ""
              args: []
              ports: []
              env: [{name: PROXY, value: ""}, {name: REGION, value: null}]
              resources: {limits: {}, requests: null}
              livenessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 0, timeoutSeconds: 0}
              volumeMounts: [{name: tmp, mountPath: /tmp, readOnly: false, subPath: ""}]
          volumes: [{name: tmp, emptyDir: {medium: ""}}]
setup: |
  kubectl apply -f app.yaml
check: --manifests app.yaml
