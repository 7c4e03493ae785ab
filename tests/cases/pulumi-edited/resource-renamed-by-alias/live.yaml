apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: shop
    resourceVersion: '217'
    uid: f885ede0-8eb7-486a-a98e-92405dbc596a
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
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: web
    namespace: shop
    resourceVersion: '262'
    uid: 715a56db-34a9-47f4-b2dc-c32e8770f791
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
    - lastTransitionTime: '2026-12-25T05:30:19Z'
      lastUpdateTime: '2026-12-25T05:30:19Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:30:19Z'
      lastUpdateTime: '2026-12-25T05:30:19Z'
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
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: worker
    namespace: shop
    resourceVersion: '252'
    uid: d49a94da-b9cd-414b-b943-daeb00cdac6b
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
    - lastTransitionTime: '2026-12-25T05:30:19Z'
      lastUpdateTime: '2026-12-25T05:30:19Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:30:19Z'
      lastUpdateTime: '2026-12-25T05:30:19Z'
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
    creationTimestamp: '2026-12-25T05:30:19Z'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:selector: {}
      manager: kubectl-patch
      operation: Update
      time: '2026-12-25T05:30:19Z'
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
          f:sessionAffinity: {}
          f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:30:19Z'
    name: cache
    namespace: shop
    resourceVersion: '263'
    uid: acbd887b-b695-40bb-b8d6-ea88246c13a4
  spec:
    clusterIP: 10.96.238.225
    clusterIPs:
    - 10.96.238.225
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: cache-old
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: web
    namespace: shop
    resourceVersion: '226'
    uid: 402aad83-4d61-459e-97e6-89bc50e9cf13
  spec:
    clusterIP: 10.96.157.200
    clusterIPs:
    - 10.96.157.200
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
      MIIDcDCCAligAwIBAgIICm0UpByrrfYwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY2MTIwHhcNMjYxMjI1MDQzMDEyWhcNMjcx
      MjI1MDQzMDEyWjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODE3NjYxMjCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAMqbnwF1Spka4toeI00w+hDiPAMp
      Sy4nrIwIparjvLHb2QQZFllt/gCq5KocIBvrtVMpoijFM2FEscNBPvRdwDWnl6E4
      86lKZxIW7FuAy/6Stq4ger41GEbT9WdBHccBof1pX3ifpQKSeuchdXX3cN+SpYDH
      M6fDbfjP9VobL+gFuk4j22qsq7bJ9KGS8Zc2hFu0vKuurcXg6L91X935NNImkI0K
      YewVQuUKGhnHmy+Uvft279d6WciQ40scEzWeuXzPsycqFLJXjibNKkyWzjTHCsUt
      1JKK/BxBIt9mXsn0aAlsxY9E/b1UtFTi9tV0xf6EaOMglfJ4gU0sH1eKHMMCAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBQlcNqUU1X/fw94T2h4+1dPDxTa3zBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBANU05dhQZLIHzT0EuFvoRL4QP5V+Rz9mTtbwcK84/nTg9T0hZlrrdBpjh99T
      xwUMUezTK4oQ0+/etoDUyBq9M1jU7IPCeoURTp3ggO+WDE626yKBzb667uhbAW8b
      x8ufbw6fi7M3hVwvevYi7nCezqKjatvOKRXXcZPHtu3wbUEUbaScuujoQfjMg/Mf
      rW9oyq9+B7rDR5Mw2au6sPuxO93sabCE1JR8gJ6FH2SEEJAsNps+9YsOd5cvpAEi
      L7J8dZNUuwudi7l1ne3gKeUmVGC6BpjSCmALwkg9IC7untjcKcXgF2B1Q3TEbeJm
      aF7yQDZxGGtjJ1shX7PNsInePX4=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIZGbsNK/shmQwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY2MTIwHhcNMjYxMjI1MDQzMDEyWhcNMjcx
      MjI1MDQzMDEyWjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODE3NjYxMjCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAN+RV3OrvS1eIt5wIkggjdrG
      rkTAgsM74ZE1VIrVQShZlvWJmknmpEB0R+ja46EgXS69JnhL6vtbTRfCRlQuCdHF
      EdOH7AhBBz6FzW0xgBpS7ZhMWLyvJpZQ/Qpld38P5JBUUHyMDdLXKq4IN8q6pcB9
      aWSPesQK7kiS4MvpPfYK7WqE008//1+NVUkRPRUPxjsd3bnK1gMitWpFO977W93p
      1pLcnIpd4q+uHTrTbZZuoa+FjHoYb5FVEFxOQFrEERyM34R7ofuFBgJ9EBldotcK
      MOk9+1MtgbLwJd75Xv9J9LfMTq5qJl/FKqXnDybQs2cOERISXTkb376ZeqGRJusC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFCVw2pRTVf9/D3hPaHj7V08PFNrfMA0GCSqGSIb3DQEBCwUAA4IBAQA0Yekw
      ahTqnSX4NbYXYOajvrhvtMhfGto8oYun0Jchhb99+5SpOQUsOLBO7my6Q+aYQfco
      ZGL7H05VtsD+5+nF0I4aHy55VQsyRKpLvjuHTr983PHRthpDKISUz/eWWWfNA8sn
      WfVlQ1ljHFUWp8C8Rza2PwhgVZ7jnKRYxZUCYUc5DTT+22KcTH1yvquHRYQMhUJa
      9z9+wXSdrgx4vl2E7U8/uXaIwL5fZbnvWWDcu2qQUKildLUNKcF69hpJzMbxV0MN
      1iCq3w9dJFIs7ey0RhkM9Y2ojZ9FUyzpx4RRHZHaP2A+2DBurbUynea4blpDUWLP
      7sHJbQVFFhM+0dO4
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: kube-root-ca.crt
    namespace: shop
    resourceVersion: '219'
    uid: c1a3875e-e475-4330-8e45-a11b99fa957f
- apiVersion: v1
  data:
    region: east
    timeout: 30s
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/skipAwait: 'true'
    creationTimestamp: '2026-12-25T05:30:19Z'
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
      time: '2026-12-25T05:30:19Z'
    name: settings
    namespace: shop
    resourceVersion: '225'
    uid: bbbec084-d5f4-454f-b4ec-60ec6f98ded3
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: '2026-12-25T05:30:19Z'
    name: default
    namespace: shop
    resourceVersion: '218'
    uid: d2be8bd0-3c5e-4519-a0c1-745c1d0b8f55
kind: List
