apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      pulumi.com/skipAwait: "true"
    creationTimestamp: "2026-12-31T18:00:22Z"
    generation: 1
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
                    k:{"name":"DSN"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"MODE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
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
      time: "2026-12-31T18:00:22Z"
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
      time: "2026-12-31T18:00:23Z"
    name: web
    namespace: orders
    resourceVersion: "10292"
    uid: 88740212-d803-4849-8fc8-a2149bb54296
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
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
          - name: DSN
            value: postgres://shop:walnut-harbor-73@db
          - name: MODE
            value: one
          image: example.com/web:1.4
          imagePullPolicy: IfNotPresent
          name: web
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
    - lastTransitionTime: "2026-12-31T18:00:23Z"
      lastUpdateTime: "2026-12-31T18:00:23Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-31T18:00:23Z"
      lastUpdateTime: "2026-12-31T18:00:23Z"
      message: ReplicaSet "web-5d647bcbdb" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      pulumi.com/skipAwait: "true"
    creationTimestamp: "2026-12-31T18:00:22Z"
    generation: 3
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:pulumi.com/skipAwait: {}
        f:spec:
          f:replicas: {}
          f:selector: {}
          f:template:
            f:metadata:
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"worker"}:
                  .: {}
                  f:args: {}
                  f:name: {}
      manager: pulumi-kubernetes-c341aa52
      operation: Apply
      time: "2026-12-31T18:00:28Z"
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
      time: "2026-12-31T18:00:29Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"worker"}:
                  f:image: {}
      manager: kubectl-set
      operation: Update
      time: "2026-12-31T18:00:29Z"
    name: worker
    namespace: orders
    resourceVersion: "10415"
    uid: f52f89ba-1aaf-4aea-9578-035354c2d2a8
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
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
        - args:
          - --fast=2
          image: example.com/worker:hotfix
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
    - lastTransitionTime: "2026-12-31T18:00:23Z"
      lastUpdateTime: "2026-12-31T18:00:23Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-31T18:00:23Z"
      lastUpdateTime: "2026-12-31T18:00:29Z"
      message: ReplicaSet "worker-79969969c8" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 3
    replicas: 2
    unavailableReplicas: 2
    updatedReplicas: 1
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIDcDCCAligAwIBAgIIdhlXh6vQoIcwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTg3Mzg5NDAwHhcNMjYxMjMxMTY0MjIwWhcNMjcx
      MjMxMTY0MjIwWjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODczODk0MDCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALP+WNun5Tu+7ds7MFsRYOMggyRg
      l4TdBfjZDSGJT+6327u0SuzcNTU8Y/iQU6+1jz7IecQEWaJ4lxn1YtuJjQxwS1fK
      SGU6GqsvRTfxs4iatnLZ0nbEatnugz88HBSvIPKIuKBHvGfWgyjwQ34L3wTt5r1j
      OJWAzDByOY4X3TgzhWCZoyQnwO5p/YWppevkpFvZYdCTJpP6l3TgjJ72LrkCbrOd
      ok/oAbWknLl26MOCCJcDyfVlOwFT9UT0ttr8WgH9qeRUSx5jk6VT3PGmBkgjJCqr
      rrBMXmZidWEcQVvetl0IF2OnlvaLgkeafX61fpeDPo9acv1GguDCMzbVkOUCAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBRwqZot09+14rxUUcdpduqVu8cN3DBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBADoCTQfrxUUkjzy1Zjn51cGSg/h6YhKKjyM+15xsc33wdr8h44fHYaR86mSL
      Jaqlf+9cCPxPqPkq7Nx1PvzCn6IUyie93RB3LfclkdCbtqkE8fN0ueR2EhV69812
      Z2RS1kAuNOSg3xG/HYkA34iZ5V6C+qu/APeWZlAYK/b5+aOoWj09Gm4b92fER9TK
      7norLje+n6UB+x5ItbE54Gm9kgT8UXzGPzu1Mltadf+Ih+pfyDryUf8Jhp3KeSCc
      FGjgEeoD0VcMm23wt8nITCENLEXxC/+5kMci4h4UU8aj9SQCY3JDmv5VD8wduq29
      0spjr5NxH/qcSzN9aLaCLzIKFMg=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIdzU0aoP8YSgwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTg3Mzg5NDAwHhcNMjYxMjMxMTY0MjIwWhcNMjcx
      MjMxMTY0MjIwWjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODczODk0MDCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAKxxjYC3VSeaC4GwQz5N8LQP
      cagsafbObIGiC6sYVdGqqUFCaKVM66ZknyZ+bTAsJSiNkSGP2J3LoTqVOWHm2sZ5
      n47Dv2ED6mIVXIzOuR1yvbIcEnplnA0TV3BxRbVeXIlc1yrnRWGFx1JwM97MBs8O
      +CPOs7w32c2HRiSuCdM+ch9dqNCuyJiDAdopniJVFGD7lKAwvZuek1xD4JNRzfWj
      oNj7ZlIhaLP3eRuHvTZkdGwi8v3x555uZJgelTO7AGjnGlp+u5NId5zwgXBcKFKk
      xk2JZHBXuJUwABdCGgymm6ejfDoqXvA+sl2szOHSKw35DaQRNXogtCnP414Yz3UC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFHCpmi3T37XivFRRx2l26pW7xw3cMA0GCSqGSIb3DQEBCwUAA4IBAQADeVT+
      KDA95djUY4IlkoI08Pnf/52aPCC8vvTktJlA3vTRAL9slVMlqqLOWYwqny37vYNP
      0u1HbSYExDFnUja8uBa5+vLsmE2JQwz/3u1AN7FCqEwusMZRbDQGCfkpJ2S+OITA
      COCSj9dpFiw3Z9TCIXI4+1fvac5nrc1nqhi+f8PJpcyuVFJn+aHIZ4Nt4bxtjBU7
      X2YDaW7z47fJ10TuDlM0yAdFahMzvHsX5QuG2/cqmwUm5hN9EaiL//AQX50ttE+n
      yXeC+a2o5l8T2sLvPecva3XEJbq+ZkjAe56l/mv0IKPm99BDp5Ei8S6GoHXWSZLm
      0rPIppYlElv8cOwE
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: "2026-12-31T18:00:14Z"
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
      time: "2026-12-31T18:00:14Z"
    name: kube-root-ca.crt
    namespace: orders
    resourceVersion: "10141"
    uid: 28605f80-ed15-43ce-96e6-f0e9a65c1a8e
- apiVersion: v1
  data:
    a: b
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/skipAwait: "true"
    creationTimestamp: "2026-12-31T18:00:22Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:a: {}
        f:metadata:
          f:annotations:
            .: {}
            f:pulumi.com/skipAwait: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2026-12-31T18:00:22Z"
    name: old
    namespace: orders
    resourceVersion: "10275"
    uid: 062373bd-45b4-4642-b890-0b65ec805db5
kind: List
metadata:
  resourceVersion: ""
