about: The managedFields are erased. An untouched object is clean, an addition is unknown, and a removal is real.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b}
    spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: s}
    spec: {type: NodePort, ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: p}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: j}
    spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
    data:
      a: b
      c: d
setup: |
  kubectl apply -f app.yaml
  sleep 1
  kubectl patch -f app.yaml --type merge -p '{"metadata":{"managedFields":[{}]}}'
  kubectl set env deploy/b A=b
  kubectl patch cm c -p '{"data":{"a":null}}'
check: --manifests app.yaml
real:
- kind: ConfigMap
  name: c
  path: data.a
unknown:
- kind: Deployment
  name: b
  path: A
