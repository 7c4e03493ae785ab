about: Objects that were deployed one way get an edit through another of kubectl's deploying commands, or through a browser.
  Each is real.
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
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c}
    spec: {selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e}
    spec: {selector: {matchLabels: {app: e}}, template: {metadata: {labels: {app: e}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: f
    data:
      a: b
setup: |
  kubectl apply -f app.yaml
  j() { kubectl get deploy $1 -o json | python3 -c "import json,sys; o=json.load(sys.stdin); s=o['spec']['template']['spec']; $2; print(json.dumps(o))"; }
  j a "s['hostPID']=True; o['metadata'].pop('resourceVersion')" | kubectl replace --force -f -
  j b "s['containers'][0]['image']='x'; o['metadata'].pop('resourceVersion')" | kubectl replace --force -f -
  echo '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"c"},"spec":{"template":{"spec":{"hostPID":true}}}}' | kubectl apply --server-side --field-manager=kubectl-mine -f -
  kubectl patch deploy d --field-manager=Mozilla -p '{"spec":{"minReadySeconds":5}}'
  kubectl set image deploy/e c=x; sleep 1; kubectl rollout undo deploy/e || kubectl set image deploy/e c=nginx:1.27
  kubectl get cm f -o yaml | sed 's/^  a: b/  a: z/' > f.yaml; kubectl delete cm f; sed -i '/resourceVersion/d' f.yaml; kubectl create -f f.yaml
check: --manifests app.yaml
real:
- kind: Deployment
  name: a
  path: hostPID
- kind: Deployment
  name: b
  path: image
- kind: Deployment
  name: c
  path: hostPID
- kind: Deployment
  name: d
  path: minReadySeconds
- kind: ConfigMap
  name: f
  path: a
