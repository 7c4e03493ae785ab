about: Values that nothing quotes or indents end up as keys of their Secrets, and the deploy fails on some of those.
files:
  base/app.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {user: web}
  branch/app.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData:
      user: web
      password: {WalnutGrove}
      Zq8xK2mP9vLw4Rt7Yb3N: x
      notes: |
        first
    maple-birch73: x
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: mail}
    stringData: {password: aspen,cedar41}
setup: kubectl apply -f base
check: --manifests branch --base-manifests base
noticed:
- {comparison: change, kind: Secret, name: login}
- {comparison: change, kind: Secret, name: mail}
hidden: [WalnutGrove, Zq8xK2mP9vLw4Rt7Yb3N, maple-birch73, cedar41]
shown: [password]
