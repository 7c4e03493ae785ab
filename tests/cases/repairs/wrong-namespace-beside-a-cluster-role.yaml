about: >-
  The application runs in another namespace than the context's, and the operator leaves out --namespace. Its
  ClusterRole is found all the same. The repair must not start a second copy of the application. In the right
  namespace it still creates a deleted ConfigMap.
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
  deploy/role.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $NS-web}
    rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
setup: |
  kubectl create namespace $NS-shop
  kubectl apply -n $NS-shop -f deploy
  kubectl delete -n $NS-shop configmap settings
cleanup: kubectl delete namespace/$NS-shop clusterrole/$NS-web --wait=false
check: --manifests deploy --namespace $NS-shop
real:
  - {kind: ConfigMap, name: settings}
then: |
  driftsift repair --manifests deploy --yes || true
  absent deployment/web service/web configmap/settings
  driftsift repair --manifests deploy --namespace $NS-shop --yes
  kubectl get -n $NS-shop configmap settings
