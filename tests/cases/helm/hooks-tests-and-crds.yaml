about: >-
  One hook was deleted by its policy and another by hand, the test has a random name and never ran,
  and a definition came from crds/. None of them is in the stored manifest, so none is missing, and
  none is new when the chart is rendered again.
source: https://github.com/helm/charts/issues/7979
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/crds/coupon.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: coupons.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Coupon, plural: coupons}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      mode: live
  chart/templates/hooks.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: before
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: hook-succeeded
    data:
      step: prepare
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: after
      annotations: {helm.sh/hook: post-install}
    data:
      step: announce
  chart/templates/tests/smoke.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: smoke-{{ randAlpha 5 | lower }}
      annotations: {helm.sh/hook: test}
    spec:
      restartPolicy: Never
      containers: [{name: smoke, image: "busybox:1.36"}]
  chart/templates/NOTES.txt: |
    Installed at {{ now }}.
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
setup: |
  helm install shop ./chart
  kubectl delete configmap after
cleanup: |
  kubectl delete crd coupons.$NS.example.com --wait=false
check: --spec releases.yaml
real: []
