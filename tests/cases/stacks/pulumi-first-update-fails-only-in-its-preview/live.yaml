apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/skipAwait: "true"
    creationTimestamp: "2026-12-31T18:09:56Z"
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
      time: "2026-12-31T18:09:56Z"
    name: web
    namespace: ports
    resourceVersion: "14501"
    uid: f3568fef-04d3-4c5c-928d-32010cd24a2e
  spec:
    clusterIP: 10.96.123.214
    clusterIPs:
    - 10.96.123.214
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
kind: List
metadata:
  resourceVersion: ""
