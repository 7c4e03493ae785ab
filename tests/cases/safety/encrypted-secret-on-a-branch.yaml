about: A branch has a new ciphertext for one key of a Secret, and drops another key. Both are changes. The key with the same
  ciphertext is none, and neither is a Secret whose file has only gained a recipient.
files:
  base.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData:
      user: ENC[AES256_GCM,data:dXNlcg==,iv:aXY=,tag:dGFn,type:str]
      password: ENC[AES256_GCM,data:b2xk,iv:aXY=,tag:dGFn,type:str]
      replica: ENC[AES256_GCM,data:cmVwbGljYQ==,iv:aXY=,tag:dGFn,type:str]
    sops: {mac: "ENC[AES256_GCM,data:b25l,iv:aXY=,tag:dGFn,type:str]"}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: queue}
    stringData:
      token: ENC[AES256_GCM,data:dG9rZW4=,iv:aXY=,tag:dGFn,type:str]
    sops: {mac: "ENC[AES256_GCM,data:b25l,iv:aXY=,tag:dGFn,type:str]", age: []}
setup: |
  kubectl create secret generic db --from-literal user=alder-window-58 --from-literal password=birch-ladder-31 \
    --from-literal replica=cedar-kettle-77 --dry-run=client -o yaml | kubectl apply -f -
  echo '{apiVersion: v1, kind: Secret, metadata: {name: queue}, stringData: {token: hazel-ferry-20}}' |
    sed '1i ---' | kubectl apply --server-side -f -
  sed 's/b2xk/bmV3/; s/b25l/dHdv/; /replica/d; s/age: \[\]/age: [{recipient: age1x}]/' base.yaml >head.yaml
check: --manifests head.yaml --base-manifests base.yaml --fail-on overwrite,unchecked
real:
- {comparison: change, kind: Secret, name: db, path: password}
- {comparison: change, kind: Secret, name: db, path: replica, edit: removed}
hidden: [alder-window-58, birch-ladder-31, cedar-kettle-77, hazel-ferry-20]
