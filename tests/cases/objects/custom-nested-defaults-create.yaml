about: A custom resource gets whole objects and lists as defaults, with defaults inside them. Nobody touches it.
files:
  crd.yaml: |-
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: ws.$NS.example.com}
    spec: {group: $NS.example.com, scope: Namespaced, names: {kind: W, plural: ws}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {type: object, properties: {free: {x-kubernetes-preserve-unknown-fields: true}, nested: {type: object, default: {}, properties: {a: {type: integer, default: 3}, b: {type: object, default: {c: x}, properties: {c: {type: string}, d: {type: string, default: e}}}}}, list: {type: array, default: [a, b], items: {type: string}}, objs: {type: array, default: [{k: a}], items: {type: object, properties: {k: {type: string}, w: {type: integer, default: 1}}}}, m: {type: object, additionalProperties: {type: object, properties: {w: {type: integer, default: 1}}}}, dm: {type: object, default: {a: b}, additionalProperties: {type: string}}, nul: {type: string, nullable: true, default: x}, s: {type: string}, f: {type: number}, en: {type: boolean, default: true}, set: {type: array, x-kubernetes-list-type: set, items: {type: string}}, emb: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}}}]}
  app.yaml: |
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: a}
    spec: {}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: b}
    spec: {m: {x: {}}, nul: null, f: 1.0, nested: null, list: null, set: [], emb: {apiVersion: v1, kind: X, metadata: {name: a, labels: {}, creationTimestamp: null}}, free: {a: null, b: 1e3}}
setup: |
  kubectl apply -f crd.yaml
  kubectl wait --for condition=established -f crd.yaml
  kubectl create -f app.yaml
check: --manifests app.yaml
cleanup: kubectl delete -f crd.yaml --wait=false
