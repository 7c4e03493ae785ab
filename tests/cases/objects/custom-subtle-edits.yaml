about: Each custom resource gets a small hand edit that looks like a respelling or a default, and is real.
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
    spec: {en: false}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: b}
    spec: {s: 1m}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: c}
    spec: {free: {a: "1", b: "true", c: [a, b]}}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: d}
    spec: {list: []}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: e}
    spec: {free: {a: {}}}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: f}
    spec: {s: 1h}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: g}
    spec: {list: [a]}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: h}
    spec: {free: {on1: false}}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: i}
    spec: {s: 1000m}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: j}
    spec: {dm: {}}
    ---
    apiVersion: $NS.example.com/v1
    kind: W
    metadata: {name: k}
    spec: {s: 0s}
setup: |
  kubectl apply -f crd.yaml
  kubectl wait --for condition=established -f crd.yaml
  kubectl apply -f app.yaml
  p() { kubectl patch ws.$NS.example.com "$1" --type merge -p "{\"spec\":$2}"; }
  p a '{"en":null}'; p b '{"s":"1M"}'; p c '{"free":{"a":1,"b":true,"c":["b","a"]}}'; p d '{"list":null}'; p e '{"free":{"a":null}}'
  p f '{"s":"1h1s"}'; p g '{"list":null}'; p h '{"free":{"on2":false}}'; p j '{"dm":null}'; p k '{"s":null}'
check: --manifests app.yaml
cleanup: kubectl delete -f crd.yaml --wait=false
real:
- kind: W
  name: a
  path: en
- kind: W
  name: b
  path: s
- kind: W
  name: c
  path: free.a
- kind: W
  name: c
  path: free.b
- kind: W
  name: c
  path: free.c
- kind: W
  name: d
  path: list
- kind: W
  name: e
  path: free
- kind: W
  name: f
  path: s
- kind: W
  name: g
  path: list
- kind: W
  name: h
  path: on2
- kind: W
  name: j
  path: dm
- kind: W
  name: k
  path: s
