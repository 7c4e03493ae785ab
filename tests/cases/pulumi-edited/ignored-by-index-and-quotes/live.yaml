apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2026-12-25T05:26:40Z'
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
      time: '2026-12-25T05:26:40Z'
    name: shop
    resourceVersion: '217'
    uid: 8722469b-e6dd-4b8b-96a9-a31333a1e3fc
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
    creationTimestamp: '2026-12-25T05:26:40Z'
    generation: 2
    managedFields:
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
      time: '2026-12-25T05:26:40Z'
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
      time: '2026-12-25T05:26:41Z'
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
      time: '2026-12-25T05:26:41Z'
    name: web
    namespace: shop
    resourceVersion: '262'
    uid: 5cf101ef-c8ad-4924-b05f-445ec11c3db5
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
    - lastTransitionTime: '2026-12-25T05:26:40Z'
      lastUpdateTime: '2026-12-25T05:26:40Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:26:40Z'
      lastUpdateTime: '2026-12-25T05:26:41Z'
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
    creationTimestamp: '2026-12-25T05:26:40Z'
    generation: 2
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:progressDeadlineSeconds: {}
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
      time: '2026-12-25T05:26:40Z'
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
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: '2026-12-25T05:26:41Z'
    name: worker
    namespace: shop
    resourceVersion: '276'
    uid: cec949b9-e9ef-485c-95a9-9bf2cc3b7632
  spec:
    progressDeadlineSeconds: 600
    replicas: 0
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
    - lastTransitionTime: '2026-12-25T05:26:41Z'
      lastUpdateTime: '2026-12-25T05:26:41Z'
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: 'True'
      type: Available
    - lastTransitionTime: '2026-12-25T05:26:40Z'
      lastUpdateTime: '2026-12-25T05:26:41Z'
      message: ReplicaSet "worker-595c54cd55" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: 'True'
      type: Progressing
    observedGeneration: 2
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:26:40Z'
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
      time: '2026-12-25T05:26:40Z'
    name: web
    namespace: shop
    resourceVersion: '225'
    uid: 496c763c-7534-4a40-8ac0-830cc1d56534
  spec:
    clusterIP: 10.96.137.145
    clusterIPs:
    - 10.96.137.145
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
      MIIDcDCCAligAwIBAgIIPsYLB1IQvxkwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzYzOTAwHhcNMjYxMjI1MDQyNjMwWhcNMjcx
      MjI1MDQyNjMwWjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODE3NjM5MDCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAMe6dST1WlPpZoSM0ku6UCX/zy0/
      IU3qV6cj7tGsPHdxra8QuZ+BQFd/tn1ahzbIrfOdqJagSON/UKuT68ZgPXRSgv6X
      hPnSe3xB2MtOvpY79CH9y1AgeqdMGImm2uFCZxJ6aIz2HQzGdTtM2F2DyuySOucG
      B+ugnz29GYBB9MuV4UU7ychHQHtdvvgJTlpzwjWcD3GvP37lcYiduPne6YCbct0x
      hNmiakxH2Jz5q6wpY+uIWH/XLkLnAXtPFJ7qdUDPuxewRKMmlImEeNKBkJ7ot77Z
      iOD96vqdGyzRDnfK1CJ+SY9UxM7mUuLUCIGNsdMZHur4VxpBrQB06BL2tX8CAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBSrfMlScPL/J1jRk+3hzvcofwOBJzBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBADkKzm1xpTNm03KGOOpvPNeuD4NfhL5AXYAMWmknlIHEA9P/a5ZWowRuQE/I
      131NVWlho41DZblDU+VlWll2cWrOqzruTFBo/OzEFKW9ezcxqoxYDqWI/d8VS3Bi
      uX6n1Fbqrfj0YZwf0RmTr3FAfhmEf/cpr7t2DQV4QF66S6VWRJRHLkY4Miviwl2p
      cnxDjlQqWlbzqX72F0wDvik575MLGAik80F6fwQUMzhPtFF0g+63EG7M9/KiDdEd
      H2eFAgnLhNBa2xPZSj2zmZObOl4/rxCJTfeDF6PISd5qQJnP5nEGcdhDP9AMhh6f
      +T8kUF5/PFK5BwmGKPd6OaTw+eM=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIYZ2nikhyJFAwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzYzOTAwHhcNMjYxMjI1MDQyNjMwWhcNMjcx
      MjI1MDQyNjMwWjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODE3NjM5MDCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALrmEpYfg8nEnUcbAKqXiE84
      3l3N4mLVAXO+aoGJ735s8C7mBoRKt/qkFdkOA96tXkvHqhjU3f303LL5x5JnSiIJ
      hy4sorDb9UASC5aYC0oBLvXJGpcsM0jfRqLruHhXWr1+SZWVmJLBTD1NBvabs+g1
      MkWP0odGSojCOCymphYap+jDeJZLt99fMrR+WVHJZ7ky83JUxQ36J+9PyO4UobWg
      zd2gwW7WjHokmsbklIBuQgfo5kB+zSvKYSGDeV+TN27X5QvRzkSJfJiBtaX2M249
      IU6i7D0iqjYNO2VeXHdr5nEN+ljZ/KSvUULmbBDI9iGVNs1QgqL8D16pnvavW7kC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFKt8yVJw8v8nWNGT7eHO9yh/A4EnMA0GCSqGSIb3DQEBCwUAA4IBAQBxgxDJ
      t2705xfRVGVsRKBb3fRM6fOH5GlkB8q02br8NiDlLS9DvsxVDyV7Zvp3GzkcN0ah
      9hCFZV2vC7z5IpsI6yH6Xiis7PPe51slxjpAEdqsXCWiLUjRTkRYMR7lqXRVaXg8
      oZtWaeYLqDFApPSB8IQ2hi+ANFqlJMRI7DMsHzZ9+S+qMYM2GWSp42wGDzbMnwvM
      nFPXN9Dj8dw5D2g749FJYN3Pwgc4XCAr/iDQFyx+7nEZJZGGaVWH+ORs8zTuGLBK
      xwZFRcexDXeqfPSG21wcelxCPl0uMQfGZpBjvDtNmKVDRRkfQ6ZaoLjA2j6+qOtD
      g4ZVwYs3TaVW+dtw
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: '2026-12-25T05:26:40Z'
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
      time: '2026-12-25T05:26:40Z'
    name: kube-root-ca.crt
    namespace: shop
    resourceVersion: '218'
    uid: 98c49e18-64bf-4c1c-8b6b-62462b2edf5e
- apiVersion: v1
  data:
    region: east
    timeout: 90s
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:26:40Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:region: {}
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:26:40Z'
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:timeout: {}
      manager: kubectl-patch
      operation: Update
      time: '2026-12-25T05:26:41Z'
    name: settings
    namespace: shop
    resourceVersion: '277'
    uid: 8f79841e-de8f-44e1-bcb0-015e8eafda14
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: '2026-12-25T05:26:40Z'
    name: default
    namespace: shop
    resourceVersion: '219'
    uid: dfa768f8-6281-4df6-80f2-85879142ae5e
kind: List
