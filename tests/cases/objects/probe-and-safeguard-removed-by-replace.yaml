about: >-
  Someone replaces the Deployment with a copy that lacks two lines, which leaves no trace in
  managedFields. An absent allowPrivilegeEscalation allows it, whereas an absent hostPID is the declared false.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          hostPID: false
          containers:
            - name: web
              image: "nginx:1.27"
              livenessProbe: {tcpSocket: {port: 80}}
              securityContext:
                runAsUser: 101
                allowPrivilegeEscalation: false
setup: |
  kubectl apply -f app.yaml
  grep -v -e livenessProbe -e allowPrivilegeEscalation app.yaml | kubectl replace -f -
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: livenessProbe}
  - {kind: Deployment, name: web, path: allowPrivilegeEscalation}
