# What the objects are drawn from. `one` is one of its options, of which `_` leaves the field out.
# `some` is any of its items, now and then in another order, and `repeats` are further items that
# only a patch accepts. `NS` is the test's namespace.
parts:
  metadata: &metadata
    labels: {one: [_, {tier: {one: [_, front, back]}, team: {one: [_, red, blue]}}]}
    annotations: {one: [_, {}, {note: {one: [_, a, b]}, owner: {one: [_, a, b]}}]}
    finalizers: {one: [_, _, {some: [example.com/a, example.com/b, example.com/c]}]}
  probe: &probe
    one:
      - _
      - {httpGet: {port: {one: [80, 81]}, path: {one: [_, /up]}}, timeoutSeconds: {one: [_, 0, 5]}}
      - {httpGet: {port: 80}, periodSeconds: {one: [_, 10, 20]}}
      - {tcpSocket: {port: 80}}
  container: &container
    name: web
    image: {one: ["web:1", "web:2", "web:latest"]}
    imagePullPolicy: {one: [_, _, "", Always]}
    args: {one: [_, [], {some: [-v, serve, -v, quiet]}]}
    env:
      some:
        - {name: A, value: {one: [x, z, ""]}}
        - {name: B, value: {one: [x, z]}}
        - {name: C, valueFrom: {fieldRef: {fieldPath: {one: [metadata.name, spec.nodeName]}}}}
        - {name: D, valueFrom: {secretKeyRef: {name: a, key: {one: [k, l]}, optional: true}}}
        - {name: E, value: x}
      repeats: [{name: B, value: {one: [x, w]}}]
    ports:
      some:
        - {containerPort: 80, name: {one: [_, http]}}
        - {containerPort: 90, protocol: {one: [_, TCP, UDP]}}
    resources: {one: [_, {}, null, {limits: {cpu: {one: [_, 500m, 0.5, "2"]}, memory: {one: [1Gi, 2Gi]}}}]}
    securityContext: {one: [_, _, {}, {runAsUser: {one: [_, 1, 2]}, privileged: {one: [_, false]}}]}
    volumeMounts: {some: [{name: scratch, mountPath: /a, readOnly: {one: [_, false, true]}}, {name: scratch, mountPath: /b}]}
    readinessProbe: *probe
  pod: &pod
    containers:
      - *container
      - one: [_, {name: side, image: {one: ["side:1", "side:2"]}}]
    initContainers: {one: [_, {some: [{name: first, image: "a:1"}, {name: second, image: {one: ["b:1", "b:2"]}}]}]}
    nodeSelector: {one: [_, null, {disk: {one: [_, ssd, hdd]}, zone: {one: [_, east]}}]}
    tolerations: {one: [_, {some: [{key: a, operator: Exists}, {key: b, value: {one: [x, z]}}]}]}
    imagePullSecrets: {one: [_, _, {some: [{name: a}, {name: b}]}, {some: [{name: a}], repeats: [{name: ""}]}]}
    hostNetwork: {one: [_, false]}
    serviceAccountName: {one: [_, default]}
    terminationGracePeriodSeconds: {one: [_, _, 30, 60]}
    securityContext: {one: [_, {}, {fsGroup: {one: [1, 2]}}]}
    volumes:
      - one:
          - {name: scratch}
          - {name: scratch, emptyDir: {medium: {one: [_, Memory]}}}
          - {name: scratch, configMap: {name: {one: [a, b]}, optional: true, defaultMode: {one: [_, 256]}}}
      - one: [_, {name: keys, secret: {secretName: {one: [a, b]}, optional: true}}]
  template: &template
    metadata: {labels: {app: web}, annotations: {one: [_, {checksum: {one: [a, b]}}]}}
    spec: *pod

definition:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.NS.example.com}
  spec:
    group: NS.example.com
    scope: Namespaced
    names: {plural: widgets, kind: Widget}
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
                  size: {type: integer, default: 1}
                  note: {type: string}
                  steps: {type: array, items: {type: string}}
                  tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                  pin: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
                  settings: {type: object, additionalProperties: {type: string}}
                  parts:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [id]
                    items:
                      type: object
                      required: [id]
                      properties: {id: {type: string}, mode: {type: string, default: slow}}

objects:
  - &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: *metadata
    spec:
      replicas: 0
      paused: {one: [_, false]}
      revisionHistoryLimit: {one: [_, 3, 10]}
      strategy: {one: [_, _, {type: Recreate}, {type: RollingUpdate}, {rollingUpdate: {maxSurge: {one: [1, 2]}}}]}
      selector: {matchLabels: {app: web}}
      template: *template
  - *deployment
  - *deployment
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: *metadata
    spec:
      replicas: 0
      serviceName: web
      podManagementPolicy: {one: [_, _, OrderedReady, Parallel]}
      updateStrategy: {one: [_, {type: RollingUpdate}, {rollingUpdate: {partition: {one: [0, 1]}}}]}
      selector: {matchLabels: {app: web}}
      template: *template
      volumeClaimTemplates:
        - metadata: {name: data}
          spec:
            accessModes: [ReadWriteOnce]
            volumeMode: {one: [_, Filesystem]}
            resources: {requests: {storage: {one: [1Gi, 1Gi, 2Gi]}}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: *metadata
    spec:
      updateStrategy: {one: [_, {type: OnDelete}, {rollingUpdate: {maxUnavailable: {one: [1, 2]}}}]}
      selector: {matchLabels: {app: web}}
      template: *template
  - apiVersion: batch/v1
    kind: CronJob
    metadata: *metadata
    spec:
      schedule: {one: ["1 3 * * *", "2 3 * * *"]}
      suspend: true
      concurrencyPolicy: {one: [_, Forbid]}
      jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [*container], volumes: [{name: scratch}]}}}}
  - apiVersion: v1
    kind: Service
    metadata: *metadata
    spec:
      type: {one: [_, ClusterIP, NodePort, LoadBalancer]}
      clusterIP: {one: [_, ""]}
      sessionAffinity: {one: [_, None, ClientIP]}
      selector: {app: {one: [web, api]}, tier: {one: [_, front]}}
      ports:
        - {name: http, port: {one: [80, 80, 81]}, targetPort: {one: [_, 8080, http]}}
        - one: [_, {name: dns, port: 53, protocol: {one: [_, UDP]}}]
        - one: [_, _, _, {name: quic, port: 80, protocol: UDP}]
  - apiVersion: v1
    kind: ConfigMap
    metadata: *metadata
    data: {one: [_, {a: {one: [_, x, z]}, b: {one: [_, x, ""]}, c: {one: [x, z]}}]}
  - apiVersion: v1
    kind: Secret
    metadata: *metadata
    data: {user: {one: [cmVhZGVy, d3JpdGVy]}, key: {one: [_, Y2VkYXItMTk=, YmlyY2gtNjQ=]}}
  - apiVersion: v1
    kind: ServiceAccount
    metadata: *metadata
    automountServiceAccountToken: {one: [_, true, false]}
    secrets: {some: [{name: a}, {name: b}, {name: c}]}
    imagePullSecrets: {some: [{name: a}, {name: b}, {name: c}]}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: *metadata
    spec:
      minAvailable: {one: [1, 50%]}
      selector: {matchLabels: {app: {one: [web, api]}, tier: {one: [_, front]}}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: *metadata
    rules:
      some:
        - {apiGroups: [""], resources: [pods], verbs: [get, {one: [_, list, watch]}]}
        - {apiGroups: [apps], resources: [{one: [deployments, daemonsets]}], verbs: [get]}
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: *metadata
    spec:
      podSelector: {one: [{}, {matchLabels: {app: web, tier: {one: [_, front]}}}]}
      ingress: {one: [_, [{}], [{ports: [{port: {one: [80, 81]}}], from: [{namespaceSelector: {}}]}]]}
      egress: {one: [_, [{ports: [{port: 53, protocol: {one: [_, UDP]}}]}]]}
  - apiVersion: v1
    kind: Secret
    # With no field left to the deployer, nothing would show that it applies server-side.
    metadata: {labels: {app: web}}
    stringData: {user: {one: [reader, writer]}, key: {one: [_, cedar-19, birch-64]}}
    data: {one: [_, {host: {one: [ZGI=, ZGIy]}, port: {one: [_, NTQzMg==]}}]}
  - apiVersion: batch/v1
    kind: Job
    metadata: *metadata
    spec:
      suspend: true
      parallelism: {one: [_, 1, 2]}
      completions: 3
      backoffLimit: {one: [_, 2]}
      template:
        metadata: {one: [_, {annotations: null}, {labels: {one: [null, {app: job}]}}]}
        spec:
          restartPolicy: Never
          containers: [{name: job, image: {one: ["job:1", "job:1", "job:2"]}, resources: {one: [_, {}]}}]
          tolerations: {one: [_, [{key: a, operator: Exists}]]}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: *metadata
    spec:
      ingressClassName: {one: [_, inner, outer]}
      defaultBackend: {service: {name: {one: [web, api]}, port: {one: [{number: 80}, {number: 81}, {name: http}]}}}
      tls: {one: [_, {some: [{hosts: [a.example.com]}, {hosts: [b.example.com], secretName: b}]}]}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: *metadata
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {one: [web, api]}}
      minReplicas: {one: [_, 1, 2]}
      maxReplicas: {one: [3, 4]}
      metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: {one: [50, 60]}}}}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: *metadata
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {one: [a, a, b]}}
    subjects: {some: [{kind: User, name: a}, {kind: Group, name: b}, {kind: ServiceAccount, name: c}]}
  - &widget
    apiVersion: NS.example.com/v1
    kind: Widget
    metadata: *metadata
    spec:
      size: {one: [_, 1, 2, 3]}
      note: {one: [x, z]}
      steps: {one: [_, {some: [a, b, c]}]}
      tags: {one: [_, {some: [a, b, c]}]}
      pin: {one: [_, {a: {one: [x, z]}, b: {one: [_, x]}}]}
      settings: {one: [_, {a: {one: [x, z]}, b: {one: [_, x]}}]}
      parts: {one: [_, {some: [{id: a, mode: {one: [_, fast]}}, {id: b}, {id: c, mode: {one: [slow, fast]}}]}]}
  - *widget
