apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: layers, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: charts/echo
    helm:
      releaseName: layered
      ignoreMissingValueFiles: true
      valueFiles: [first.yaml, absent.yaml, /env/shared.yaml]
      values: 'd: dropped-for-the-object'
      valuesObject: {c: object, nested: {one: 1}}
      fileParameters: [{name: motd, path: ../../env/motd.txt}]
      parameters:
        - {name: number, value: '12345678'}
        - {name: text, value: '007', forceString: true}
        - {name: flag, value: 'true'}
        - {name: commas, value: 'x,y\,z'}
        - {name: list, value: '{x,y}'}
        - {name: nested.two, value: '$ARGOCD_APP_NAME-${ARGOCD_APP_NAMESPACE}-$UNSET-$$5'}
        - {name: 'dotted\.key', value: z}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: overridden, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: charts/echo
    helm:
      namespace: other
      values: |
        b: inline
      parameters: [{name: c, value: replaced}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: several, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  sources:
    - repoURL: git://localhost/acme/fleet.git
      path: charts/echo
      helm: {valueFiles: [$values/env/shared.yaml]}
    - {repoURL: 'git://localhost/acme/fleet.git', targetRevision: main, ref: values, path: plain/extra}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: pinned, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: charts/echo
    targetRevision: v1
    helm: {valueFiles: [../../env/shared.yaml]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: random, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: charts/random
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: random-applied, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}, syncOptions: [ServerSideApply=true]}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: charts/random
