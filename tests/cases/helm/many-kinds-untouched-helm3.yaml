about: Objects of many built-in kinds are deployed and left alone. Every difference is a default, a dropped zero or a respelling.
files:
  app.yaml: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: default2}
    secrets: []
    imagePullSecrets: []
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: tok, annotations: {kubernetes.io/service-account.name: default2}}
    type: kubernetes.io/service-account-token
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: empty}
    type: ""
    data: {a: "", b: null}
    stringData: {c: ""}
    immutable: false
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: cm, labels: {a: null}, annotations: {b: null}, finalizers: [], generateName: ""}
    data: {a: null, b: ""}
    binaryData: {c: ""}
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: {name: lr}
    spec: {limits: [{type: Container, max: {cpu: 2, memory: 2048Mi}, min: {cpu: 0.01, ephemeral-storage: 1}}, {type: PersistentVolumeClaim, max: {storage: 1024Gi}}]}
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: rq}
    spec: {hard: {pods: 1000, requests.cpu: 100.5, count/jobs.batch: 2000}, scopes: []}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: pod, labels: {h: x}, annotations: {container.apparmor.security.beta.kubernetes.io/c: runtime/default}}
    spec: {serviceAccountName: default2, hostNetwork: true, tolerations: [{key: a, operator: Exists}], initContainers: [{name: i, image: "busybox@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}], containers: [{name: c, image: "localhost:5000/x", ports: [{containerPort: 80}], resources: {limits: {cpu: 1, memory: 1Gi}}, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [h]}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [h]}]}}}
    ---
    apiVersion: v1
    kind: ReplicationController
    metadata: {name: rc}
    spec: {replicas: 0, template: {metadata: {labels: {a: rc}}, spec: {containers: [{name: c, image: x}]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pt}
    template: {spec: {containers: [{name: c, image: x}]}}
    ---
    apiVersion: v1
    kind: Endpoints
    metadata: {name: ep}
    subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{port: 80}]}, {addresses: [{ip: 10.1.1.3}], ports: [{port: 80}]}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: es}
    addressType: IPv4
    ports: [{port: 80}]
    endpoints: [{addresses: [10.1.1.1]}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: headless}
    spec: {clusterIP: None, ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: ext}
    spec: {type: ExternalName, externalName: a.example.com, ports: [{port: 80, targetPort: ""}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: lb}
    spec: {type: LoadBalancer, externalTrafficPolicy: Local, sessionAffinity: ClientIP, loadBalancerIP: "", clusterIP: "", selector: {a: b}, loadBalancerSourceRanges: [], ports: [{port: 80, targetPort: 0, nodePort: null, protocol: "", name: ""}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: eip}
    spec: {externalIPs: [192.0.2.1], ipFamilyPolicy: PreferDualStack, sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 100}}, ports: [{port: 80}]}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: j1}
    spec: {suspend: true, completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: j2}
    spec: {suspend: true, parallelism: 2, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cj}
    spec: {schedule: "0 0 1 1 *", concurrencyPolicy: "", jobTemplate: {metadata: {creationTimestamp: null}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d1}
    spec: {selector: {matchLabels: {app: d1}}, replicas: 0, strategy: {type: Recreate, rollingUpdate: null}, template: {metadata: {labels: {app: d1}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}, {name: B, value: null}, {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}], livenessProbe: {grpc: {port: 1}}, lifecycle: {preStop: {httpGet: {port: 1}}}, resources: {requests: {cpu: 0.0001, memory: 1e9}, limits: {nvidia.com/gpu: 0, memory: 1.1Gi}}, securityContext: {capabilities: {}}, resizePolicy: []}], serviceAccount: x, affinity: {nodeAffinity: {}}, dnsConfig: {options: [{name: a, value: ""}]}, imagePullSecrets: [], volumes: [{name: a, hostPath: {path: /a}}, {name: b, emptyDir: {sizeLimit: 0.5Gi, medium: ""}}, {name: e, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}}, {name: p, projected: {sources: [{serviceAccountToken: {path: t}}, {downwardAPI: {items: [{path: l, fieldRef: {fieldPath: metadata.labels}}]}}]}}, {name: s, scaleIO: {gateway: g, system: s, volumeName: v, secretRef: {name: s}}}, {name: z, azureDisk: {diskName: a, diskURI: "https://a/b"}}, {name: i, iscsi: {targetPortal: "1.2.3.4:1", iqn: "iqn.2001-04.com.example:a"}}, {name: cs, csi: {driver: a.b, readOnly: false}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d2}
    spec: {selector: {matchLabels: {app: d2}}, replicas: 0, strategy: {rollingUpdate: {maxUnavailable: 0}}, template: {metadata: {labels: {app: d2}}, spec: {containers: [{name: c, image: "nginx:1.27"}], tolerations: [{operator: Exists, key: "", effect: ""}], nodeSelector: {}, priorityClassName: "", securityContext: null}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: s1}
    spec: {selector: {matchLabels: {app: s1}}, replicas: 0, ordinals: {}, updateStrategy: {type: RollingUpdate}, volumeClaimTemplates: [{metadata: {name: a, labels: {}}, spec: {accessModes: [ReadWriteOnce], storageClassName: null, resources: {requests: {storage: 1.5Gi}}}}], template: {metadata: {labels: {app: s1}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: s2}
    spec: {selector: {matchLabels: {app: s2}}, replicas: 0, updateStrategy: {rollingUpdate: {maxUnavailable: 2}}, template: {metadata: {labels: {app: s2}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: ds}
    spec: {selector: {matchLabels: {app: ds}}, updateStrategy: {type: OnDelete}, template: {metadata: {labels: {app: ds}}, spec: {containers: [{name: c, image: "nginx:1.27", ports: [{containerPort: 80}]}], hostNetwork: true}}}
    ---
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: rs}
    spec: {selector: {matchLabels: {app: rs}}, replicas: 0, template: {metadata: {labels: {app: rs}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: pvc}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: x}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: pvc2}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: x}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: h2}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}, behavior: {scaleDown: {stabilizationWindowSeconds: 60}}, metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: 1000}}}, {type: Pods, pods: {metric: {name: r}, target: {type: AverageValue, averageValue: 0.5}}}]}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: h1}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none1}}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: pdb}
    spec: {maxUnavailable: 0, selector: {}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: np}
    spec: {podSelector: {matchLabels: {}}, ingress: [{from: [], ports: []}], egress: [{to: [{namespaceSelector: {matchLabels: null}, podSelector: null}], ports: [{port: 53}]}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: np2}
    spec: {egress: []}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: ing}
    spec: {tls: [{hosts: [], secretName: ""}], rules: [{host: "", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {name: http, number: 0}}}}]}}]}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: r}
    rules: []
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: rb}
    roleRef: {kind: Role, name: r, apiGroup: ""}
    subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a, apiGroup: ""}, {kind: Group, name: g, apiGroup: ""}]
    ---
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {name: l}
    spec: {acquireTime: "2024-01-01T01:00:00.000000+01:00"}
    ---
    apiVersion: storage.k8s.io/v1
    kind: CSIStorageCapacity
    metadata: {name: cap}
    storageClassName: x
    capacity: 1024Mi
    maximumVolumeSize: 2048Mi
    ---
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: $NS}
    spec: {capacity: {storage: 1024Mi}, accessModes: [ReadWriteOnce], storageClassName: $NS, hostPath: {path: /x}}
    ---
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: $NS}
    handler: a
    overhead: {podFixed: {cpu: 0.25}}
    ---
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: $NS}
    spec: {tokenRequests: [{audience: ""}]}
    ---
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: $NS}
    spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 0}}}}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: ws.$NS.example.com}
    spec: {group: $NS.example.com, scope: Namespaced, preserveUnknownFields: false, names: {kind: W, plural: ws}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, additionalPrinterColumns: [{name: a, type: string, jsonPath: .a, priority: 0}], schema: {openAPIV3Schema: {type: object, required: [], properties: {a: {type: number, minimum: 0.0, maximum: 1.0e+3, description: "", nullable: false}, b: {type: object, properties: {}, default: {}}, c: {type: string, default: null}}}}}, {name: v2, schema: {openAPIV3Schema: {type: object}}}]}
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart}]
setup: |
  kubectl get sa default || kubectl create sa default || true
  mkdir chart/templates; cp app.yaml chart/templates; helm install app ./chart

  sleep 1
check: --spec releases.yaml
cleanup: kubectl delete -f app.yaml --wait=false --ignore-not-found
