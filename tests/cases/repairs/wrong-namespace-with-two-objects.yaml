about: >-
  A Deployment and its Service run in another namespace than the context's, and the operator leaves out --namespace.
  The repair must not start a second copy. In the right namespace it still creates the deleted Service.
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
setup: |
  kubectl create namespace $NS-shop
  kubectl apply -n $NS-shop -f deploy
  kubectl delete -n $NS-shop service web
cleanup: kubectl delete namespace $NS-shop --wait=false
check: --manifests deploy --namespace $NS-shop
real:
  - {kind: Service, name: web}
then: |
  driftsift repair --manifests deploy --yes || true
  absent deployment/web service/web
  driftsift repair --manifests deploy --namespace $NS-shop --yes
  kubectl get -n $NS-shop service web
