# Valid objects that between them have each field which the built-in checks look at. Tests make one
# slip in a copy, and ask both driftsift and the API server. NAME is each copy's own name.
metadata:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: NAME
    labels: {example.com/team: shop}
    annotations: {Example.com/Note: any text}
    finalizers: [example.com/hold]
    ownerReferences: [{apiVersion: v1, kind: Service, name: web, uid: 0a1b}]
  data: {app.conf: "1"}
  binaryData: {logo: aGk=}
container:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    metadata: {labels: {app: web}, annotations: {note: text}}
    spec:
      initContainers:
        - {name: prepare, image: web}
        - {name: sidecar, image: web, restartPolicy: Always, startupProbe: {grpc: {port: 90}}}
      containers:
        - name: main
          image: web
          imagePullPolicy: Always
          terminationMessagePolicy: File
          ports:
            - {name: http, containerPort: 80, hostPort: 80, protocol: TCP}
            - {name: admin, containerPort: 81, hostPort: 81}
          resources:
            limits: {cpu: 1, example.com/gpu: 1}
            requests: {cpu: 500m, memory: 1Gi, example.com/gpu: 1}
variables:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers:
        - name: main
          image: web
          env:
            - {name: A, value: a}
            - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
            - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: D, valueFrom: {configMapKeyRef: {name: web, key: a, optional: true}}}
            - {name: E, valueFrom: {secretKeyRef: {name: web, key: a, optional: true}}}
          envFrom:
            - {prefix: P_, configMapRef: {name: web, optional: true}}
            - {secretRef: {name: web, optional: true}}
probes:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers:
        - name: main
          image: web
          livenessProbe:
            httpGet: {path: /, port: http, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: a}]}
            initialDelaySeconds: 1
            successThreshold: 1
            terminationGracePeriodSeconds: 5
          readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2, periodSeconds: 5}
          lifecycle: {preStop: {exec: {command: [stop]}}, postStart: {httpGet: {port: 80}}}
security:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      hostPID: true
      shareProcessNamespace: false
      securityContext:
        runAsUser: 1
        fsGroup: 1
        supplementalGroups: [2]
        fsGroupChangePolicy: Always
        sysctls: [{name: kernel.msgmax, value: "1"}]
        seccompProfile: {type: Localhost, localhostProfile: web.json}
      containers:
        - name: main
          image: web
          securityContext:
            runAsGroup: 1
            privileged: false
            allowPrivilegeEscalation: false
            capabilities: {add: [NET_ADMIN]}
            seccompProfile: {type: RuntimeDefault}
pod:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers: [{name: main, image: web}]
      restartPolicy: Never
      activeDeadlineSeconds: 5
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.1, 10.0.0.2, 10.0.0.3], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 10.0.0.1, hostnames: [db.local]}]
      hostname: web
      serviceAccountName: web
      imagePullSecrets: [{name: registry}]
      preemptionPolicy: Never
      os: {name: linux}
      readinessGates: [{conditionType: example.com/ready}]
scheduling:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers: [{name: main, image: web}]
      nodeSelector: {pool: web}
      tolerations:
        - {key: spot, operator: Equal, value: sure, effect: NoExecute, tolerationSeconds: 5}
        - {operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Gt, values: ["2"]}]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, preference: {matchExpressions: [{key: pool, operator: Exists}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              podAffinityTerm:
                topologyKey: zone
                namespaces: [shop]
                labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor}
mounts:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers:
        - name: main
          image: web
          volumeMounts:
            - {name: scratch, mountPath: /a, subPath: a, mountPropagation: None}
            - {name: host, mountPath: /b, subPathExpr: $(A)}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: host, hostPath: {path: /var, type: Directory}}
        - {name: claim, persistentVolumeClaim: {claimName: data}}
        - {name: share, nfs: {server: files, path: /export}}
        - {name: store, csi: {driver: store.example.com}}
        - name: short
          ephemeral:
            volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
files:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: NAME}
  template:
    spec:
      containers: [{name: main, image: web}]
      volumes:
        - {name: secret, secret: {secretName: web, defaultMode: 256, items: [{key: a, path: a, mode: 256}]}}
        - {name: settings, configMap: {name: web}}
        - name: facts
          downwardAPI:
            items:
              - {path: labels, fieldRef: {fieldPath: metadata.labels}}
              - {path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu}}
        - name: all
          projected:
            sources: [{secret: {name: web}}, {serviceAccountToken: {path: token, expirationSeconds: 600}}]
deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: NAME}
  spec:
    replicas: 1
    minReadySeconds: 5
    progressDeadlineSeconds: 60
    revisionHistoryLimit: 2
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {restartPolicy: Always, containers: [{name: main, image: web}]}
daemon-set:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: NAME}
  spec:
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
    selector: {matchExpressions: [{key: app, operator: Exists}]}
    template:
      metadata: {labels: {app: web}}
      spec:
        hostNetwork: true
        containers: [{name: main, image: web, ports: [{containerPort: 80, hostPort: 80}]}]
stateful-set:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: NAME}
  spec:
    serviceName: db
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec: {containers: [{name: main, image: db, volumeMounts: [{name: data, mountPath: /data}]}]}
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
job:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: NAME}
  spec:
    completions: 2
    completionMode: Indexed
    backoffLimitPerIndex: 1
    ttlSecondsAfterFinished: 5
    podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [3]}}]}
    template: {spec: {restartPolicy: Never, containers: [{name: main, image: web}]}}
cron-job:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: NAME}
  spec:
    schedule: "*/5 1-3 * JAN,2 mon"
    timeZone: UTC
    concurrencyPolicy: Forbid
    failedJobsHistoryLimit: 1
    jobTemplate:
      spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: web}]}}}
budget:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: NAME}
  spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
autoscaler:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: NAME}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 3
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
      - type: ContainerResource
        containerResource: {name: cpu, container: main, target: {type: AverageValue, averageValue: 1}}
      - {type: Pods, pods: {metric: {name: load}, target: {type: AverageValue, averageValue: 1}}}
    behavior:
      scaleDown:
        stabilizationWindowSeconds: 60
        selectPolicy: Min
        policies: [{type: Pods, value: 1, periodSeconds: 60}]
queue-autoscaler:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: NAME}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 3
    metrics:
      - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 5}}}
      - type: Object
        object:
          describedObject: {apiVersion: v1, kind: Service, name: web}
          metric: {name: load}
          target: {type: Value, value: 5}
service:
  apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec:
    type: ClusterIP
    clusterIP: None
    selector: {app: web}
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
    ipFamilies: [IPv4]
    ipFamilyPolicy: SingleStack
    ports:
      - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: example.com/web}
      - {name: admin, port: 81, targetPort: 8081}
balancer:
  apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec:
    type: LoadBalancer
    externalIPs: [192.0.2.1]
    externalTrafficPolicy: Local
    loadBalancerSourceRanges: [10.0.0.0/8]
    ports: [{name: http, port: 80, nodePort: 32761}, {name: admin, port: 81, nodePort: 32762}]
alias:
  apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec: {type: ExternalName, externalName: db.example.com.}
ingress:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: NAME}
  spec:
    ingressClassName: public
    tls: [{hosts: ["*.example.com"], secretName: web}]
    rules:
      - host: web.example.com
        http:
          paths:
            - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
            - {path: /a, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
            - {path: /b, pathType: Exact, backend: {resource: {kind: Bucket, name: files}}}
ingress-class:
  apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: NAME}
  spec: {controller: example.com/ingress}
network-policy:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: NAME}
  spec:
    podSelector: {}
    policyTypes: [Ingress, Egress]
    ingress:
      - from: [{podSelector: {}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
        ports: [{port: 80, endPort: 90, protocol: UDP}, {port: http}]
tls:
  {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/tls, data: {tls.crt: aGk=, tls.key: aGk=}}
registry:
  apiVersion: v1
  kind: Secret
  metadata: {name: NAME}
  type: kubernetes.io/dockerconfigjson
  stringData: {.dockerconfigjson: "{}"}
login:
  {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/basic-auth, data: {username: aGk=}}
ssh:
  {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/ssh-auth, data: {ssh-privatekey: aGk=}}
token:
  apiVersion: v1
  kind: Secret
  metadata: {name: NAME, annotations: {kubernetes.io/service-account.name: web}}
  type: kubernetes.io/service-account-token
claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: NAME}
  spec:
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    storageClassName: fast
    volumeMode: Block
    resources: {requests: {storage: 1Gi}}
volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: NAME}
  spec:
    accessModes: [ReadWriteOncePod]
    capacity: {storage: 1Gi}
    persistentVolumeReclaimPolicy: Retain
    csi: {driver: store.example.com, volumeHandle: a}
local-volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: NAME}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    local: {path: /data}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: node, operator: Exists}]}]}}
storage-class:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: NAME}
  provisioner: example.com/Disk
  reclaimPolicy: Retain
  volumeBindingMode: Immediate
quota:
  {apiVersion: v1, kind: ResourceQuota, metadata: {name: NAME}, spec: {hard: {pods: 5, limits.cpu: 2, count/jobs.batch: 1}}}
limit-range:
  apiVersion: v1
  kind: LimitRange
  metadata: {name: NAME}
  spec:
    limits:
      - {type: Container, min: {cpu: 2}, defaultRequest: {cpu: 3}, default: {cpu: 4}, max: {cpu: 5}}
      - {type: Pod, max: {cpu: 9}}
priority:
  {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NAME}, value: 5, preemptionPolicy: Never}
namespace:
  {apiVersion: v1, kind: Namespace, metadata: {name: NAME}}
role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: NAME}
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
cluster-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: NAME}
  rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: NAME}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
  subjects: [{kind: ServiceAccount, name: web}, {kind: User, name: a@example.com, apiGroup: rbac.authorization.k8s.io}]
cluster-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: NAME}
  roleRef: {kind: ClusterRole, name: web}
  subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
webhook:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: NAME}
  webhooks:
    - name: a.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Ignore
      matchPolicy: Exact
      timeoutSeconds: 5
      clientConfig: {service: {name: web, namespace: shop, port: 443, path: /check}}
      rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [pools], scope: Cluster}]
    - {name: b.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://example.com/a"}}
definition:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: NAME.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Slip, plural: NAME, singular: slip}
    versions:
      - name: v1
        served: true
        storage: true
        additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .size}]
        schema:
          openAPIV3Schema:
            type: object
            properties: {size: {type: integer}, tags: {type: array, items: {type: string}}}
custom:
  apiVersion: GROUP/v1
  kind: Pool
  metadata: {name: NAME, labels: {team: shop}}
  spec:
    engine: Postgres
    min: 2
    max: 4
    ratio: 0.5
    port: http
    since: "2030-01-31T12:00:00Z"
    every: 90m
    note: null
    zones: [east, west]
    users: [{name: app, admin: true}, {name: reader}]
    limits: {cpu: 1}
    backup: {bucket: "s3://vault"}
    free: {anything: [1], known: {size: 1}}
    empty: {}
    template: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {any: 1}}
