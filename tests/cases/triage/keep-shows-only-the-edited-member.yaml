about: Secrets that are too short to be known by their text share a line with the edit, in flow style, in JSON and in a
  comment. The diff leaves them out. A release that is named without its code gets advice on how to name that.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: door}
    data: {level: {{ .Values.door.level }} }
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: door}
    stringData: {code: {{ .Values.door.code | quote }}, seat: {{ .Values.door.seat | quote }} }
  prod.yaml: |
    door: {code: q7z, level: info, seat: "z9q, {k"} # was y3x
  all.json: |
    {"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"gate"},"data":{"level":"info"}},{"apiVersion":"v1","kind":"Secret","metadata":{"name":"gate"},"stringData":{"seat":"k9w"}}]}
setup: |
  git init -q -b main
  commit deployed
  helm install shop ./chart -f prod.yaml
  kubectl apply -f all.json
  kubectl patch configmap door gate -p '{"data": {"level": "debug"}}'
check: --manifests all.json
real:
  - {kind: ConfigMap, name: gate, path: level}
then: |
  driftsift keep --manifests all.json >../said.txt
  driftsift keep -- helm upgrade shop ./chart -f prod.yaml >>../said.txt
  cat ../said.txt
  grep -qxF -- '-{…,"items":[{…,"data":{"level":"info"}},…]}' ../said.txt
  grep -qxF '+door: {…, level: debug, …} …' ../said.txt
  exits 1 grep -e q7z -e z9q -e y3x -e k9w ../said.txt
  exits 1 driftsift keep --release shop >../said.txt
  grep -q 'driftsift keep -- DEPLOY COMMAND' ../said.txt
