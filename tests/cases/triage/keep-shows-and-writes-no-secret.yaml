about: The diff has no secret, though one stands on the line that changes, and another is taken out. A new password is
  not written, and neither is the flag that goes with one. A file that SOPS has signed is left alone.
files:
  deploy/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info, password: cedar-bridge-19}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: report}
    spec:
      schedule: 0 3 * * *
      jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: report, args: [run]}]}}}}
  deploy/login.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {a: q7z, b: k9w}
  signed/signed.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: signed}
    data: {level: info}
setup: |
  kubectl apply -f deploy -f signed
  echo 'sops: {mac: "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]", version: 3.9.0}' >>signed/signed.yaml
  git init -q -b main
  commit deployed
  kubectl patch configmap settings -p '{"data": {"level": "debug", "token": "maple-lantern-47"}}'
  kubectl patch configmap signed -p '{"data": {"level": "debug"}}'
  kubectl patch secret login -p '{"data": {"b": null}}'
check: --manifests deploy
real:
  - {kind: ConfigMap, name: settings, path: level}
  - {kind: ConfigMap, name: settings, path: token}
  - {kind: Secret, name: login, path: b}
then: |
  kubectl patch cronjob report --type json -p '[{"op": "replace", "path": "/spec/jobTemplate/spec/template/spec/containers/0/args",
    "value": ["run", "--dsn", "postgres://app:birch-valley-64@db/app"]}]'
  exits 1 driftsift keep --manifests deploy --show-values none --yes --finding "$(finding level --manifests deploy)"
  git diff --quiet
  exits 1 driftsift keep --manifests deploy --manifests signed --yes >../said.txt 2>&1
  grep -q '^+data: {level: debug' ../said.txt
  grep -q SOPS ../said.txt
  exits 1 grep -e cedar-bridge -e maple-lantern -e birch-valley -e q7z -e k9w ../said.txt
  exits 1 grep -re maple-lantern -e birch-valley -e dsn -e k9w deploy
  git diff --quiet signed
