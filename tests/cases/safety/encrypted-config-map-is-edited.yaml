about: SOPS encrypts a ConfigMap's data. Someone changes one key, removes one and adds one. All three are drift, the untouched
  key is not, and no value is shown. A repair takes the added key away, and writes no sealed value.
files:
  deploy/mail.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mail}
    data:
      relay: ENC[AES256_GCM,data:cmVsYXk=,iv:aXY=,tag:dGFn,type:str]
      sender: ENC[AES256_GCM,data:c2VuZGVy,iv:aXY=,tag:dGFn,type:str]
      footer: ENC[AES256_GCM,data:Zm9vdGVy,iv:aXY=,tag:dGFn,type:str]
    sops: {mac: "ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]", version: 3.9.0}
setup: |
  kubectl create configmap mail --from-literal relay=alder-window --from-literal sender=birch-ladder \
    --from-literal footer=cedar-kettle --dry-run=client -o yaml | kubectl apply --server-side --field-manager pipeline -f -
  kubectl patch configmap mail -p 'data: {relay: hazel-ferry, footer: null, copy: maple-garden}'
check: --manifests deploy
real:
- {kind: ConfigMap, name: mail, path: relay, by: kubectl-patch}
- {kind: ConfigMap, name: mail, path: footer, edit: removed}
- {kind: ConfigMap, name: mail, path: copy, by: kubectl-patch}
spurious: [encrypted-untouched]
hidden: [alder-window, birch-ladder, cedar-kettle, hazel-ferry, maple-garden]
then: |
  exits 1 driftsift repair -f deploy --yes --finding "$(finding relay -f deploy)" --finding "$(finding footer -f deploy)" \
    --finding "$(finding copy -f deploy)"
  is '{"relay":"hazel-ferry","sender":"birch-ladder"}' configmap/mail '{.data}'
  kubectl delete configmap mail
  exits 1 driftsift repair -f deploy --yes --finding "$(driftsift check -f deploy --format json | grep -m1 -oE '[0-9a-f]{16}')"
  absent configmap/mail
