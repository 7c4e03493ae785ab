apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2026-12-25T05:29:04Z'
    labels:
      kubernetes.io/metadata.name: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:kubernetes.io/metadata.name: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: shop
    resourceVersion: '216'
    uid: d13ee57f-b9f0-45c1-9b2e-a18836059720
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: '2'
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:29:04Z'
    generation: 2
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:replicas: {}
          f:unavailableReplicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: '2026-12-25T05:29:04Z'
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  f:image: {}
      manager: kubectl-set
      operation: Update
      time: '2026-12-25T05:29:04Z'
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              .: {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:labels:
                .: {}
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  .: {}
                  f:env:
                    .: {}
                    k:{"name":"MODE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources:
                    .: {}
                    f:limits:
                      .: {}
                      f:memory: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                      f:memory: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {}
              f:terminationGracePeriodSeconds: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: web
    namespace: shop
    resourceVersion: '261'
    uid: 999319f9-5dd5-464a-bcc3-8585234127f2
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - env:
          - name: MODE
            value: live
          image: example.com/web:1.4-hotfix
          imagePullPolicy: IfNotPresent
          name: web
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 500m
              memory: 1Gi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T05:29:04Z'
      lastUpdateTime: '2026-12-25T05:29:04Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:29:04Z'
      lastUpdateTime: '2026-12-25T05:29:04Z'
      message: ReplicaSet "web-55f5dc5888" is progressing.
      reason: ReplicaSetUpdated
      status: 'True'
      type: Progressing
    observedGeneration: 2
    replicas: 3
    unavailableReplicas: 3
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: '1'
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:29:04Z'
    generation: 1
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:replicas: {}
          f:unavailableReplicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: '2026-12-25T05:29:04Z'
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              .: {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:labels:
                .: {}
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"worker"}:
                  .: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {}
              f:terminationGracePeriodSeconds: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: worker
    namespace: shop
    resourceVersion: '249'
    uid: 1f7fd1c8-37f4-4563-a156-de2f302cd311
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: worker
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: worker
      spec:
        containers:
        - image: example.com/worker:1.4
          imagePullPolicy: IfNotPresent
          name: worker
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T05:29:04Z'
      lastUpdateTime: '2026-12-25T05:29:04Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:29:04Z'
      lastUpdateTime: '2026-12-25T05:29:04Z'
      message: ReplicaSet "worker-595c54cd55" is progressing.
      reason: ReplicaSetUpdated
      status: 'True'
      type: Progressing
    observedGeneration: 1
    replicas: 2
    unavailableReplicas: 2
    updatedReplicas: 2
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:29:04Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: cache
    namespace: shop
    resourceVersion: '226'
    uid: 1785b16d-76c2-4f40-972a-b042c6f48921
  spec:
    clusterIP: 10.96.120.148
    clusterIPs:
    - 10.96.120.148
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: cache
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:29:04Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: web
    namespace: shop
    resourceVersion: '221'
    uid: 993d4fe2-f94e-497d-a0f5-9b029f11cfc8
  spec:
    clusterIP: 10.96.118.76
    clusterIPs:
    - 10.96.118.76
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIDcDCCAligAwIBAgIISM3OOmDH+o4wDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY1MzgwHhcNMjYxMjI1MDQyODU4WhcNMjcx
      MjI1MDQyODU4WjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODE3NjUzODCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALPH4G5sXWJy9uVMVrUj/Y2+Z4st
      UiEutcXLhM3M2WC3gen5cpfPK2esGLplsjrcSBZPi1r5dR9y1AE3ntfZaTsGqRJm
      ik05/7GmnEViTVTmMy9+1ZUfMHP7cGJ+DH3XDYxI0WGV5WhwUgkvSe0K6z4l7Sw1
      DECVEYuG3tyr+7imVVoH1bB3fnieIeoXdyEXm7NKJjDnJ2Pjma6w+IvR/ddlTcl5
      xpMORXGJPfC8OxsnvmJMnrIJuS7y01Q2kQeLu0JEN0qmwjGo+2U1bHAir5X5QO7f
      yGQ+ucU+VR+q8gZKeoa0pel9M2B1CrjvRzfDZ3tEn46imnATaRo5pUwlcb8CAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBSciswLJhxP6MdO55TTXVSgrmNXUzBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBAG4gpsasI31QTsJuFywU8pyXuT1O0RzvdXUfFSjgPHSECzsT8u2ccylfDpg9
      C+OD8J7QNlwyRsGtWIhuGx+TxgGKYyebfLk9Py26y5rfnvRtKg9xM4/YmUoLkeOc
      ATATxzBc0yFXqDtCQ8wSxshdg/pl8eg7jHHOsmN/4bR1R2iK60Z60aeQk2u/LGd0
      s1mnHO8xfIaAqYypIid38zqOCQdqW0QE30oE7Ve1Qh6AaVSMdNaQXDf1nHbdsjHk
      aeINKWkB3LCtVrNeRz7OUhtFx3kSNCf2B4s+591Y8t3Z6g9ZDWiay0aA0kXQNP39
      wcsWwcJhy6BG3xgOWLJak90+6oo=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIKaETSG8KA5owDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY1MzgwHhcNMjYxMjI1MDQyODU4WhcNMjcx
      MjI1MDQyODU4WjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODE3NjUzODCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAMtBH3g8TFbwd/mjcawRrw9e
      xisktg7bPJq9h1MJ/MhjDx+YWrKVGfI4kmBHdQaq8V3IZvr98iCa7LrTjzH3raot
      tilNK27YuFJvFQuerFtZeR3IX0TOw3fSGN8S8Q6frnosLlER1A2+hjU4tTLWfeXV
      c+7/CrEgN19t8MTEKTAPX0jgTVIvH9vsegS/FK/yuHq0nXoEmRaABl1tDpYpsB2t
      aNan382VUz7NG0oBpcndBZ4ijTAKAWUFQ7oyzDhZyjWqVvDZlDVjZ8jwZ1k4yPa/
      1Oob+D9het9wmDE2dzWLLKhzcs57b92S2cDzb18azmXinKTjOU+/ULEI0ZdAVPMC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFJyKzAsmHE/ox07nlNNdVKCuY1dTMA0GCSqGSIb3DQEBCwUAA4IBAQBvWjkV
      TjaZDxoDgzYVSzg9rYS/GfEhWeBHqRzB5+UrU7nXPa7R9UShKc7gtMX9lLwRHWld
      nV4c/paXJit19o/xEJmmfE3FtEvb0DzJlO7W4HYhbaDExyQYMPRqvePNHG1Qj9Ay
      i9+sqv29qLZITjaA0/F319ZPD4O+4pENVW3Wtp0BPXzKV0kVNPEtkrNSQSxyMZU9
      k/TN1/6eiD+JN4m96E/PefADLViwk0K67pBa1L8xEpcS1LtfqNozy1JovmuT/qr0
      qb5Dvdbs3nXMD0DSkSH6qZ0oJcCpX0xTix6wbIzZONUmFYbH8eTklgWkkhswAQ9L
      R0L+/t9yahM9Lc1w
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: '2026-12-25T05:29:04Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:ca.crt: {}
        f:metadata:
          f:annotations:
            .: {}
            f:kubernetes.io/description: {}
      manager: kube-controller-manager
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: kube-root-ca.crt
    namespace: shop
    resourceVersion: '217'
    uid: 232c90d4-9bcf-47e8-a053-e253244a3fa0
- apiVersion: v1
  data:
    region: east
    timeout: 30s
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:29:04Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:region: {}
          f:timeout: {}
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:29:04Z'
    name: settings
    namespace: shop
    resourceVersion: '234'
    uid: f7f0f662-5698-4dbb-a9d7-564112fe86dd
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: '2026-12-25T05:29:04Z'
    name: default
    namespace: shop
    resourceVersion: '218'
    uid: 60299d97-5928-495e-85e8-02339101f1c2
kind: List
