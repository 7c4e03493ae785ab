about: >-
  A custom workload embeds a pod's types, so its schema calls initContainers and env maps. That says
  nothing of order: someone swaps the init containers, and moves a variable before the one that it
  refers to. Swapping two independent variables changes nothing.
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: workers.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Worker, plural: workers}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    initContainers: &named
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}}}
                    env: *named
  app.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Worker
    metadata: {name: mail}
    spec:
      initContainers: [{name: backup}, {name: migrate}]
      env: [{name: HOST, value: db}, {name: URL, value: 'https://$(HOST)'}]
    ---
    apiVersion: $NS.example.com/v1
    kind: Worker
    metadata: {name: print}
    spec:
      env: [{name: HOST, value: db}, {name: MODE, value: fast}]
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f app.yaml
  swap() {
    kubectl patch workers.$NS.example.com $1 --type json -p "[{op: move, from: /spec/$2/1, path: /spec/$2/0}]"
  }
  swap mail initContainers
  swap mail env
  swap print env
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests app.yaml
real:
  - {kind: Worker, name: mail, path: initContainers}
  - {kind: Worker, name: mail, path: env}
spurious: [unordered]
