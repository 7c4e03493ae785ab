about: >-
  A check looks in the wrong namespace and finds every object missing. A plain repair declines that. No "Undo it" in
  the report may get round the guard and start a second copy. In the right namespace, "Undo it" still creates a
  deleted ConfigMap.
files:
  deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{name: http, port: 80}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
setup: |
  kubectl create namespace $NS-shop
  kubectl apply -n $NS-shop -f deploy
  kubectl delete -n $NS-shop configmap settings
cleanup: kubectl delete namespace $NS-shop --wait=false
check: --manifests deploy --namespace $NS-shop
real:
  - {kind: ConfigMap, name: settings}
then: |
  eval "$(undo_it --manifests deploy)" || true
  absent deployment/web service/web configmap/settings
  eval "$(undo_it --manifests deploy --namespace $NS-shop)"
  kubectl get -n $NS-shop configmap settings
