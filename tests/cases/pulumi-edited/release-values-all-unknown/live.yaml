apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2026-12-25T05:31:51Z'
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
      time: '2026-12-25T05:31:51Z'
    name: shop
    resourceVersion: '217'
    uid: 05fb9cf5-4cee-4655-93f2-53f198bf6884
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: '1'
      meta.helm.sh/release-name: api
      meta.helm.sh/release-namespace: shop
    creationTimestamp: '2026-12-25T05:31:51Z'
    generation: 1
    labels:
      app.kubernetes.io/managed-by: Helm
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
      time: '2026-12-25T05:31:51Z'
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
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
                k:{"name":"api"}:
                  .: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources:
                    .: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {}
              f:terminationGracePeriodSeconds: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: '2026-12-25T05:31:51Z'
    name: api
    namespace: shop
    resourceVersion: '239'
    uid: 8757e65e-bff0-4816-8381-d1392612d16d
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: api
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: api
      spec:
        containers:
        - image: example.com/api:1.4
          imagePullPolicy: IfNotPresent
          name: api
          resources:
            requests:
              cpu: 250m
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T05:31:51Z'
      lastUpdateTime: '2026-12-25T05:31:51Z'
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: 'False'
      type: Available
    - lastTransitionTime: '2026-12-25T05:31:51Z'
      lastUpdateTime: '2026-12-25T05:31:51Z'
      message: ReplicaSet "api-75c796cf46" is progressing.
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
      meta.helm.sh/release-name: api
      meta.helm.sh/release-namespace: shop
    creationTimestamp: '2026-12-25T05:31:51Z'
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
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
      manager: pulumi-resource-kubernetes
      operation: Update
      time: '2026-12-25T05:31:51Z'
    name: api
    namespace: shop
    resourceVersion: '224'
    uid: 65970726-8cd0-43d4-a99d-d7ca3f9e787f
  spec:
    clusterIP: 10.96.144.20
    clusterIPs:
    - 10.96.144.20
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: api
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  data:
    database: db.internal
    debug: 'false'
    timeout: 30s
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: api
      meta.helm.sh/release-namespace: shop
    creationTimestamp: '2026-12-25T05:31:51Z'
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:database: {}
          f:debug: {}
          f:timeout: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: '2026-12-25T05:31:51Z'
    name: api
    namespace: shop
    resourceVersion: '222'
    uid: 29ddf081-9cee-4318-9831-52f58baa94fa
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIDcDCCAligAwIBAgIIRtHyH9sDVtcwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY3MDMwHhcNMjYxMjI1MDQzMTQzWhcNMjcx
      MjI1MDQzMTQzWjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODE3NjcwMzCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALBToUpLCOya7JG2MMGphmRkJuzg
      0GrtQxzD133qDKsR4oAtAKQg1KQfH/vIHabC9Ot/0DXM5PlprADA+Bx4ajZAli4g
      AaOU8uRyZgICjK1eUl7NJAMz5Dkd/rIl73wIcq5AvsSdZuR2qp2gzlUHH7RSKdY7
      dW467JRQNTbviprh57VTe61d0/i74dco4p+D3yVqvvqU2DcEcnbnbQe7e3/7na/Q
      pmdNBKWXJkoJ1nOxU19TMBNbknbAOe1r9S1dmOgKeJBVjC7uewZURlP3ogBYrNwX
      4gTNFPxmvYxZWWptCADMf8cFRpgBrjc4yOLmJDi9cmtCe8QA3qFgwJVxTSkCAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBTAe3l8h2aJVxWLPfVA4xwUfLOIFTBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBAL6iwwiNA8xA7dHazEmJ54bDkiVZLBuuyVppGi5i0yRlJ7tWJbqwdQFbTo/a
      zgoolylmtrRgVyGDkMGJkRqQAmKjvZvx+mm23TlvOquzS1cOgdkgNSI+8GcafKo3
      8K6XO98Bio/RQiJQj8DvtZz0vNRKIW/+khsY/1r94N/kxOdSS/uRRmxtm0BFV0wH
      gtbLs1LUJsFuyFc2VstT2CZp95SBzpYjNyoJuFeEEnqRBjtVEx/DfhMyZHKjJsFR
      VuPeIMvMaqgy9sMvB4mSSJ2KcwL6njS+kOxZebJjKHX7MOlqH7cFIszjxFQpXEHV
      z8OhCu6zpQ4ejDjtuBH00zY0eEI=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIF5YdD5k8J6MwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTgxNzY3MDMwHhcNMjYxMjI1MDQzMTQzWhcNMjcx
      MjI1MDQzMTQzWjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODE3NjcwMzCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAMVTMy6mck58GzsByVu2Ew3l
      8I6lPdtFP0d81lKL9LeyHx9boXaVkQWur0EjqSnDvzw7lU8Hd/7pp4C3b2E0HA31
      gLjwP8CH/XJ7sN+i1QWkYmH1V6zfl+8AP7qPh+NQOCV/rWQTnx8Ln58T4hWb0hXl
      hZ6UQvtGXHBk4cvikz4gQ8QfHH/5ZORcvcQZ1FA/qao+Fx/XW3jpefj3KSuio8iS
      HNv+TqY7JFjUtIu029nOqnJgnXuImIKoQ2DFV1yk1xbBO6yjFuFxruh1eVCMLV75
      o3T0Ft4ePfT0SL4QWkJqBkYBJpOke6LeWn1wOkJ6JUCywyTBz9DjDtEkuFL1ZNkC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFMB7eXyHZolXFYs99UDjHBR8s4gVMA0GCSqGSIb3DQEBCwUAA4IBAQCqaeii
      Uiz27bW179a5tu8I2XLfQOIdiJsamGnF63VT8sJxvr5A7za6lQ76GUS5Gb51nVBD
      tr7njAPAu2R7jwSDkLN1Iv7Cju+eLl5ch9aiLeBLBOleK9ih0rqGsAaegly6Lup0
      tcTYZExvw8NICt4Zx9+ilixA7gOoP1qqZatryHHSOQrVJ8kGJZZO02GQQ8J4oxHl
      r3C3wVgtnAdNdjx8BgQP9rw9wVmXYJO5IW7fC4z8nbbLv8jppaOKHG6UdJZrK/mj
      Q56k6EpbG3bG4fa8WJ4D62qjtdYEK/OUItwdO+Q3XBVpZnTK3+3uknz8DcWuGr1k
      imt04fsYVBnOWBmr
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: '2026-12-25T05:31:51Z'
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
      time: '2026-12-25T05:31:51Z'
    name: kube-root-ca.crt
    namespace: shop
    resourceVersion: '219'
    uid: 6d0b13ad-a1d8-42ff-b1c4-43283cbe28b9
- apiVersion: v1
  data:
    password: bm9uZQ==
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: api
      meta.helm.sh/release-namespace: shop
    creationTimestamp: '2026-12-25T05:31:51Z'
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:password: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
        f:type: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: '2026-12-25T05:31:51Z'
    name: api
    namespace: shop
    resourceVersion: '221'
    uid: 30ce3c18-ee5a-4d78-a203-1907fda113dc
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVjYyN2lPQlIrRmN2N2x6SzVGRHBFbWg5QW01QzJ0SUsyQ2Nrd1dqbU9DYUcyNDQwZHJ1TGRWMDZCTXQzZG1kMmRTSkhzYy8zTzUrUGpIZVNJRWVoQUpITFlnRG1mRmREWndWbGVTdlY3U2dRdE5pU0ZEclFNcTMxaFdoZFc2OWxvT2JicHRNeG0rK3JLdVB6Y3NxMFlOaUJGLzlFaEpaU28yclRlU0Z6bVF1VUZodzcwdVZTSVVvQUxKclFSYkVDcGtLb2tkT0FweGI0QjhSeVZTc05sUktFVUthVFgzOVd6SktWOGkyazJqYVlCRzFvZW5JUkxTNGVoQlg2RkRxOG9iVUJGbUtCSUVRbWRyNmRZSitFbkpQTG1CakdxSWRmNVlEVHBpWUFGRzJ6UlpiSW9zbWpTVytGTnh4cU9SSW5DMXV0ajNydUpKejJaMkZURlljdm9NNU9tbnZzYVRjYnp4N3gzbFRCWHhjKzFuNWlOeEJaN3dlSXhLekovY0V1eHR4YVI1VzYxSGRsMHE0QzVNZzJEN1QxLzEva0RzOVBQdXhtMkFobUhEMFppKzIxL29GUTBHUy9RelhvZXNVRGliWkVSeTEzaDYwT2VpWEhuOTN0R0hKcXJ4SE9OK0xtNDgvdmR6UGMrWVBQY1BBN1hkWDVkMTJQZW0yT1BkbWFqSXRQMjJPN1JhSHZ3N1hlenlPcFVxZWVLUlBOeEp2ZjdYZVY3clhrU3ZyUjl6MTJoZy8veFI2RTVqeTJ0Q3k2akd0TkxGVmtkZFcrNUsvUXNQdFErbnNlYjNnbkQ4Y2NzMkNaMnNJbXNvTWFMV2JEVzl1bGdxUGxZNE1GTDI3L3VWc05Gb0gzVi9aTng5L0hzMHNYTkhiSm9GVjhYMllzVmJGSkdGL0ZJcUhneW5zZWVhMFRQbXNlek9pYkczWUdEak5nUE5QR0NSZXAxTmgvNXV1LzNWb2w5YStoekNHMVZyeC96N3VWd1lLYi9Cc3ZJNmxReG8vdzVkRmMvNlo4M2VkMC9ZNUdFd1RLZGpOcis5WENGVjBYbWUyTWE4WUMvOVZOdm5ZWWRJMzQ2NDVhOTZZODlWZGNjM3M2eFBwdUJ1dklIcnBuWVkrcjNXMkVVcnMxNE1xek9iRExkVi9kUGh1b3pkNFdDbUdMK0lCTHJzdTBQb25XZktaR3dVZHQzSDJoazM5SzArMk5lRDNMZHA2dG84ckJOcmM1R2MwRnNtVVdMeUlqRDF1SWNCL2JjTGJiVEpXYWpHZ2ZjZjJ2QUphS1Z2c3E3K3JZbVNPcmJ6QXRPNnBHVFZCbDBab2hLMG9BQ1Nia3F5dlJkWHhKQmM0d2tkTXdHVkNpclo4aWxuaGNTendsRHg0a3h5NmxPb1RkNkpCVjhsbWNmTXFaSk0rZUtsQnpSN3dKYit3WmtpT2N6SWhWMDRNWEZ4WlQvQnA2S3FzVEVBVWprbi80NmVhYjhmWUk1WUdsTytXdk9Vd2M4RVZ3U05lWEhVZWlBblo1ZWRaajlsTmVpS1FmZ1dLZ0RFdGFwNHRHWEwxUCtTNG43ZGNWREpINmVXK1dNRkpWeWdHMUl2YStQd0FGVFdCL0NGTmF5QTIxYWZNYWJWdjRpUCtVeXgrUWZRVXBCc0FOMmtsQ0NWVkU2WUllRWVGTTJnQ2hLSlIzd2RhY1hEdmhzN0wvdC94Y2VKSVQ4OUE3cXVuN01HT0hxeDdnME1jZTJjWUNsdDJkQUdWSjRmbzhTUXVVNTdIMU4rUUZRSFFLQXN5VDA3eDBBT0dYVUh5NjRRamtucFR5SkFMZ0FKNFR2UWdCeWhqTGlBTEpHK3RsdTRvSnBGaHl6ZVhsdVZSSlpFNlpUbCtTUGlraE43UTZMeWdGRzAycHBHT2N2dDltb24yRXBFTlozU2M0TEFmZC9CZ0FBLy8vYnltd0t0d2dBQUE9PQ==
  kind: Secret
  metadata:
    creationTimestamp: '2026-12-25T05:31:51Z'
    labels:
      modifiedAt: '1798176711'
      name: api
      owner: helm
      status: deployed
      version: '1'
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: '2026-12-25T05:31:51Z'
    name: sh.helm.release.v1.api.v1
    namespace: shop
    resourceVersion: '229'
    uid: a8b667d7-fa26-42d2-9aa1-346f2886a4fc
  type: helm.sh/release.v1
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: '2026-12-25T05:31:51Z'
    name: default
    namespace: shop
    resourceVersion: '218'
    uid: a167b28f-0e64-4adb-956f-5d6a75df2d6e
kind: List
