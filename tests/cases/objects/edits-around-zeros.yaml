about: Each object gets an edit to a zero, an empty item or a default. Each is real.
files:
  app.yaml: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, policyTypes: [Ingress]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: b}
    spec: {podSelector: {}, ingress: [{from: [{podSelector: {}}], ports: [{port: 80}]}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: c}
    spec: {podSelector: {}, ingress: [{from: [{podSelector: {}, namespaceSelector: {matchLabels: {a: b}}}]}]}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: d}
    rules: [{apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [a]}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: e}
    rules: [{apiGroups: [apps], resources: [secrets], verbs: [get]}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: f}
    rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: g}
    spec: {selector: {matchLabels: {app: g}}, template: {metadata: {labels: {app: g}}, spec: {containers: [{name: c, image: "nginx:1.27", args: [a, ""]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: h}
    spec: {selector: {matchLabels: {app: h}}, replicas: 0, template: {metadata: {labels: {app: h}}, spec: {containers: [{name: c, image: "nginx:1.27", securityContext: {runAsUser: 0, privileged: false}}], terminationGracePeriodSeconds: 0}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: i}
    spec: {selector: {matchLabels: {app: i}}, template: {metadata: {labels: {app: i}}, spec: {containers: [{name: c, image: "nginx:1.27"}], hostNetwork: false}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: j}
    spec: {type: NodePort, ports: [{port: 80}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: k}
    spec: {selector: {matchLabels: {app: k}}, template: {metadata: {labels: {app: k}}, spec: {containers: [{name: c, image: "nginx:1.27", imagePullPolicy: Always}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: l}
    spec: {selector: {matchLabels: {app: l}}, template: {metadata: {labels: {app: l}}, spec: {containers: [{name: c, image: "nginx:latest"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: m}
    spec: {selector: {matchLabels: {app: m}}, template: {metadata: {labels: {app: m}}, spec: {containers: [{name: c, image: "nginx:1.27"}], volumes: [{name: v, emptyDir: {}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: nn}
    spec: {selector: {matchLabels: {app: nn}}, template: {metadata: {labels: {app: nn}}, spec: {containers: [{name: c, image: "nginx:1.27"}, {name: z, image: z}]}}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: o, annotations: {timeout: "60s"}}
    spec: {rules: [{host: a.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: p}
    spec: {hard: {services.loadbalancers: 0, count/widgets.example.com: 5}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: q}
    spec: {selector: {matchLabels: {app: q}}, template: {metadata: {labels: {app: q}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: a}, {name: B, value: b}, {name: A, value: z}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: r}
    spec: {selector: {matchLabels: {app: r}}, template: {metadata: {labels: {app: r}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: ""}]}]}}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: s}
    spec: {schedule: "0 0 1 1 *", successfulJobsHistoryLimit: 0, jobTemplate: {spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: t}
    spec: {selector: {matchLabels: {app: t}}, template: {metadata: {labels: {app: t}}, spec: {containers: [{name: c, image: "nginx:1.27"}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}, securityContext: {fsGroup: 0}}}}
setup: |
  kubectl create -f app.yaml
  kubectl patch netpol a --type merge -p '{"spec":{"policyTypes":["Ingress","Egress"]}}'
  kubectl patch netpol b --field-manager op --type json -p '[{"op":"remove","path":"/spec/ingress/0/from"}]'
  kubectl patch netpol c --type json -p '[{"op":"remove","path":"/spec/ingress/0/from/0/podSelector"},{"op":"add","path":"/spec/ingress/0/from/-","value":{"podSelector":{}}}]'
  kubectl patch role d --type json -p '[{"op":"remove","path":"/rules/0/resourceNames"}]'
  kubectl patch role e --type json -p '[{"op":"add","path":"/rules/0/apiGroups/-","value":""}]'
  kubectl patch role f --field-manager op --type json -p '[{"op":"replace","path":"/rules/0/apiGroups/0","value":"apps"}]'
  kubectl patch deploy g --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/args/1"}]'
  kubectl patch deploy h --field-manager op -p '{"spec":{"replicas":2,"template":{"spec":{"terminationGracePeriodSeconds":5,"containers":[{"name":"c","securityContext":{"privileged":true}}]}}}}'
  kubectl patch deploy i --field-manager op -p '{"spec":{"template":{"spec":{"hostNetwork":true}}}}'
  kubectl patch svc j -p '{"spec":{"externalTrafficPolicy":"Local","externalIPs":["192.0.2.7"]}}'
  kubectl patch deploy k --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/imagePullPolicy"}]'
  kubectl patch deploy l -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","imagePullPolicy":"IfNotPresent"}]}}}}'
  kubectl patch deploy m -p '{"spec":{"template":{"spec":{"volumes":[{"name":"v","emptyDir":{"sizeLimit":"0"}}],"automountServiceAccountToken":false,"securityContext":{"runAsUser":0}}}}}'
  kubectl patch deploy nn --type json -p '[{"op":"replace","path":"/spec/template/spec/containers/1/name","value":"q"}]'
  kubectl patch ing o --type json -p '[{"op":"remove","path":"/spec/rules/0/host"},{"op":"replace","path":"/metadata/annotations/timeout","value":"1m"}]'
  kubectl patch quota p -p '{"spec":{"hard":{"services.loadbalancers":null}}}'
  kubectl patch deploy q --type json -p '[{"op":"move","from":"/spec/template/spec/containers/0/env/2","path":"/spec/template/spec/containers/0/env/0"}]'
  kubectl set env deploy/r A=b
  kubectl patch cj s -p '{"spec":{"successfulJobsHistoryLimit":null,"jobTemplate":{"spec":{"backoffLimit":null,"suspend":true}}}}'
  kubectl patch deploy t -p '{"spec":{"template":{"spec":{"affinity":null,"securityContext":null}}}}'
check: --manifests app.yaml
real:
- kind: NetworkPolicy
  name: a
  path: policyTypes
- kind: NetworkPolicy
  name: b
  path: ingress
- kind: NetworkPolicy
  name: c
  path: ingress
- kind: Role
  name: d
  path: rules
- kind: Role
  name: e
  path: rules
- kind: Role
  name: f
  path: rules
- kind: Deployment
  name: g
  path: args
- kind: Deployment
  name: h
  path: replicas
- kind: Deployment
  name: h
  path: terminationGracePeriodSeconds
- kind: Deployment
  name: h
  path: privileged
- kind: Deployment
  name: i
  path: hostNetwork
- kind: Service
  name: j
  path: externalTrafficPolicy
- kind: Service
  name: j
  path: externalIPs
- kind: Deployment
  name: k
  path: imagePullPolicy
- kind: Deployment
  name: l
  path: imagePullPolicy
- kind: Deployment
  name: m
  path: sizeLimit
- kind: Deployment
  name: m
  path: automountServiceAccountToken
- kind: Deployment
  name: m
  path: runAsUser
- kind: Deployment
  name: nn
  path: containers
- kind: Ingress
  name: o
  path: rules
- kind: Ingress
  name: o
  path: timeout
- kind: ResourceQuota
  name: p
  path: loadbalancers
- kind: Deployment
  name: q
  path: env
- kind: Deployment
  name: r
  path: A
- kind: CronJob
  name: s
  path: successfulJobsHistoryLimit
- kind: CronJob
  name: s
  path: backoffLimit
- kind: CronJob
  name: s
  path: suspend
- kind: Deployment
  name: t
  path: affinity
- kind: Deployment
  name: t
  path: fsGroup
