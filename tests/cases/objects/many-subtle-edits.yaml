about: Each object gets one small hand edit, and each is real. Only an edit that was put back and a controller's new toleration
  are not.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a1}
    spec: {selector: {matchLabels: {app: a1}}, template: {metadata: {labels: {app: a1}}, spec: {containers: [{name: c, image: "nginx:1.27"}], automountServiceAccountToken: false}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: a2}
    spec: {ports: [{port: 80}], selector: {a: b}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a3}
    spec: {selector: {matchLabels: {app: a3}}, template: {metadata: {labels: {app: a3}}, spec: {containers: [{name: c, image: "nginx:1.27"}], volumes: [{name: v, csi: {driver: a.b, readOnly: true}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a4}
    spec: {selector: {matchLabels: {app: a4}}, template: {metadata: {labels: {app: a4}}, spec: {containers: [{name: c, image: "nginx:1.27", args: [a, b, c]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a5}
    spec: {selector: {matchLabels: {app: a5}}, template: {metadata: {labels: {app: a5}}, spec: {containers: [{name: c, image: "nginx:1.27"}], nodeSelector: {a: b, c: d}}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a6}
    spec: {selector: {matchLabels: {app: a6}}, template: {metadata: {labels: {app: a6}}, spec: {containers: [{name: c, image: "nginx:1.27", envFrom: [{configMapRef: {name: a}}, {configMapRef: {name: b}}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a7}
    spec: {selector: {matchLabels: {app: a7}}, template: {metadata: {labels: {app: a7}}, spec: {containers: [{name: c, image: "nginx:1.27"}], initContainers: [{name: a, image: a}, {name: b, image: b}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a8}
    spec: {selector: {matchLabels: {app: a8}}, template: {metadata: {labels: {app: a8}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a9}
    spec: {selector: {matchLabels: {app: a9}}, template: {metadata: {labels: {app: a9}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b1}
    spec: {selector: {matchLabels: {app: b1}}, template: {metadata: {labels: {app: b1}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: x}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b2}
    spec: {selector: {matchLabels: {app: b2}}, template: {metadata: {labels: {app: b2}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: ""}]}]}}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: b3}
    spec: {podSelector: {}, policyTypes: [Ingress]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: b4}
    spec: {podSelector: {matchLabels: {a: b}}, ingress: [{}]}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: b5}
    spec: {maxUnavailable: 1, selector: {}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b6}
    data: {a: "", b: "x\n"}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: b7}
    spec: {ports: [{port: 80, targetPort: 8080}], selector: {a: b}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b8}
    spec: {selector: {matchLabels: {app: b8}}, template: {metadata: {labels: {app: b8}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b9}
    spec: {selector: {matchLabels: {app: b9}}, replicas: 2, template: {metadata: {labels: {app: b9}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: b9}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: b9}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c1}
    spec: {selector: {matchLabels: {app: c1}}, template: {metadata: {labels: {app: c1}}, spec: {containers: [{name: c, image: "nginx:1.27", ports: [{containerPort: 80}]}], volumes: [{name: v, emptyDir: {}}]}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: c2}
    data: {a: b}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c3}
    spec: {selector: {matchLabels: {app: c3}}, template: {metadata: {labels: {app: c3}}, spec: {containers: [{name: c, image: "nginx:1.27", securityContext: {capabilities: {drop: [ALL]}, runAsUser: 1000}}]}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: c4}
    spec: {selector: {matchLabels: {app: c4}}, template: {metadata: {labels: {app: c4}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c5}
    spec: {selector: {matchLabels: {app: c5}}, replicas: 1, template: {metadata: {labels: {app: c5}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: c5}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: c5}, metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}]}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: c6}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 600}]}}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: c7}
    spec: {podSelector: {}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c8}
    spec: {selector: {matchLabels: {app: c8}}, template: {metadata: {labels: {app: c8}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c9}
    spec: {selector: {matchLabels: {app: c9}}, template: {metadata: {labels: {app: c9}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: x}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e1}
    spec: {selector: {matchLabels: {app: e1}}, template: {metadata: {labels: {app: e1}}, spec: {containers: [{name: c, image: "nginx:1.27"}], tolerations: [{key: a, operator: Exists}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e2}
    spec: {selector: {matchLabels: {app: e2}}, template: {metadata: {labels: {app: e2}}, spec: {containers: [{name: c, image: "nginx:1.27", command: [a], args: [--x]}]}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: e3}
    spec: {type: NodePort, ports: [{port: 80}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e4}
    spec: {selector: {matchLabels: {app: e4}}, replicas: 3, template: {metadata: {labels: {app: e4}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e5}
    spec: {selector: {matchLabels: {app: e5}}, replicas: 3, template: {metadata: {labels: {app: e5}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e6}
    spec: {selector: {matchLabels: {app: e6}}, template: {metadata: {labels: {app: e6}}, spec: {containers: [{name: c, image: "nginx:1.27"}], imagePullSecrets: [{name: a}], hostAliases: [{ip: 1.1.1.1, hostnames: [a]}]}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: e7, finalizers: [], labels: {app.kubernetes.io/name: x}}
    data: {a: b}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e8}
    spec: {selector: {matchLabels: {app: e8}}, template: {metadata: {labels: {app: e8}}, spec: {containers: [{name: c, image: "nginx:1.27", livenessProbe: {httpGet: {port: 80, path: /h}, failureThreshold: 9}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e9}
    spec: {selector: {matchLabels: {app: e9}}, template: {metadata: {labels: {app: e9}}, spec: {containers: [{name: c, image: "nginx:1.27"}], volumes: [{name: v, configMap: {name: a}}]}}}
setup: |
  kubectl apply -f app.yaml
  kubectl patch deploy a1 --type json -p '[{"op":"remove","path":"/spec/template/spec/automountServiceAccountToken"}]'
  kubectl get svc a2 -o json | python3 -c 'import json,sys; o=json.load(sys.stdin); o["spec"].update(clusterIP="None",clusterIPs=["None"]); o["metadata"].pop("resourceVersion"); print(json.dumps(o))' | kubectl replace --force -f -
  kubectl patch deploy a3 -p '{"spec":{"template":{"spec":{"volumes":[{"name":"v","csi":{"readOnly":null}}]}}}}'
  kubectl patch deploy a4 --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/args/1"}]'
  kubectl patch deploy a5 -p '{"spec":{"template":{"spec":{"nodeSelector":{"a":null}}}}}'
  kubectl patch deploy a6 --type json -p '[{"op":"move","from":"/spec/template/spec/containers/0/envFrom/1","path":"/spec/template/spec/containers/0/envFrom/0"}]'
  kubectl patch deploy a7 --type json -p '[{"op":"move","from":"/spec/template/spec/initContainers/1","path":"/spec/template/spec/initContainers/0"}]'
  kubectl scale deploy a8 --replicas 0
  kubectl rollout pause deploy a9
  kubectl set env deploy/b1 A=
  kubectl set env deploy/b2 A-
  kubectl patch netpol b3 --type merge -p '{"spec":{"ingress":[{}]}}'
  kubectl patch netpol b4 --type merge -p '{"spec":{"ingress":null,"podSelector":null}}'
  kubectl patch pdb b5 --type merge -p '{"spec":{"selector":null,"maxUnavailable":"1%"}}'
  kubectl patch cm b6 --type merge -p '{"data":{"a":null,"b":"x","c":""}}'
  kubectl patch svc b7 --type json -p '[{"op":"remove","path":"/spec/ports/0/targetPort"},{"op":"remove","path":"/spec/selector"}]'
  kubectl set serviceaccount deploy b8 admin
  kubectl scale deploy b9 --replicas 0
  kubectl patch deploy c1 --type json -p '[{"op":"replace","path":"/spec/template/spec/volumes/0","value":{"name":"v","hostPath":{"path":"/"}}}]'
  kubectl patch cm c2 --type merge -p '{"immutable":true,"metadata":{"ownerReferences":[]}}'; kubectl label cm c2 empty=
  kubectl patch deploy c3 --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/securityContext"}]'
  kubectl patch sts c4 -p '{"spec":{"updateStrategy":{"rollingUpdate":{"partition":3}}}}'
  kubectl patch hpa c5 --type json -p '[{"op":"add","path":"/spec/metrics/-","value":{"type":"Resource","resource":{"name":"cpu","target":{"type":"Utilization","averageUtilization":80}}}}]'
  kubectl patch hpa c6 --type json -p '[{"op":"add","path":"/spec/behavior/scaleDown/policies/-","value":{"type":"Percent","value":100,"periodSeconds":15}}]'
  kubectl patch netpol c7 --type merge -p '{"spec":{"policyTypes":["Egress"]}}'
  kubectl patch deploy c8 -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
  kubectl patch deploy c9 --type json -p '[{"op":"add","path":"/spec/template/spec/containers/0/env/-","value":{"name":"A","value":"evil"}}]'
  kubectl patch deploy e1 --field-manager=some-operator --type json -p '[{"op":"add","path":"/spec/template/spec/tolerations/0","value":{"key":"z","operator":"Exists"}}]'
  kubectl patch deploy e2 --field-manager=some-operator --type json -p '[{"op":"replace","path":"/spec/template/spec/containers/0/args/0","value":"--y"}]'
  kubectl patch svc e3 -p '{"spec":{"type":"ClusterIP"}}'
  kubectl patch deploy e4 --type json -p '[{"op":"remove","path":"/spec/replicas"}]'
  kubectl scale deploy e5 --replicas 0; kubectl scale deploy e5 --replicas 3; kubectl set image deploy/e5 c=x; kubectl set image deploy/e5 c=nginx:1.27
  kubectl patch deploy e6 --type json -p '[{"op":"replace","path":"/spec/template/spec/imagePullSecrets","value":[{"name":"b"}]}]'
  kubectl patch cm e7 --type merge -p '{"data":null}'; kubectl annotate cm e7 helm.sh/resource-policy=keep
  kubectl patch deploy e8 --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/livenessProbe/failureThreshold"}]'
  kubectl patch deploy e9 --type json -p '[{"op":"remove","path":"/spec/template/spec/volumes/0/configMap"}]'
check: --manifests app.yaml
real:
- kind: Deployment
  name: a1
  path: automountServiceAccountToken
- kind: Service
  name: a2
  path: clusterIP
- kind: Deployment
  name: a3
  path: readOnly
- kind: Deployment
  name: a4
  path: args
- kind: Deployment
  name: a5
  path: nodeSelector
- kind: Deployment
  name: a6
  path: envFrom
- kind: Deployment
  name: a7
  path: initContainers
- kind: Deployment
  name: a8
  path: replicas
- kind: Deployment
  name: a9
  path: paused
- kind: Deployment
  name: b1
  path: A
- kind: Deployment
  name: b2
  path: A
- kind: NetworkPolicy
  name: b3
  path: ingress
- kind: NetworkPolicy
  name: b4
  path: ingress
- kind: NetworkPolicy
  name: b4
  path: podSelector
- kind: PodDisruptionBudget
  name: b5
  path: selector
- kind: PodDisruptionBudget
  name: b5
  path: maxUnavailable
- kind: ConfigMap
  name: b6
  path: a
- kind: ConfigMap
  name: b6
  path: b
- kind: ConfigMap
  name: b6
  path: c
- kind: Service
  name: b7
  path: targetPort
- kind: Service
  name: b7
  path: selector
- kind: Deployment
  name: b8
  path: serviceAccountName
- kind: Deployment
  name: b9
  path: replicas
- kind: Deployment
  name: c1
  path: volumes
- kind: ConfigMap
  name: c2
  path: immutable
- kind: ConfigMap
  name: c2
  path: empty
- kind: Deployment
  name: c3
  path: securityContext
- kind: StatefulSet
  name: c4
  path: partition
- kind: HorizontalPodAutoscaler
  name: c5
  path: metrics
- kind: HorizontalPodAutoscaler
  name: c6
  path: policies
- kind: NetworkPolicy
  name: c7
  path: policyTypes
- kind: Deployment
  name: c8
  path: strategy
- kind: Deployment
  name: c9
  path: env
- kind: Deployment
  name: e2
  path: args
- kind: Service
  name: e3
  path: type
- kind: Deployment
  name: e4
  path: replicas
- kind: Deployment
  name: e6
  path: imagePullSecrets
- kind: ConfigMap
  name: e7
  path: data
- kind: ConfigMap
  name: e7
  path: resource-policy
- kind: Deployment
  name: e8
  path: failureThreshold
- kind: Deployment
  name: e9
  path: volumes
