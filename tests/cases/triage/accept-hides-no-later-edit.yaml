about: >-
  A sidecar with a password is accepted without that password, and anyone's later edit to it is drift again. A secret that
  the code changes is declined, since nothing could tie a rule to it. What the repository hides is not stored from a
  subfolder, and two findings at one position of a list get a rule each.
files:
  driftsift.yaml: |
    version: 1
    secrets:
      hide: [{path: data.phrase}]
  prod/app.yaml: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: web}
    template: {spec: {containers: [{name: web, image: web, args: [--a, --b, --c, --d]}]}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {phrase: old}}
  login.yaml: |
    {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: first-of-many}}
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -f prod/app.yaml -f login.yaml
check: --manifests prod/app.yaml
then: |
  cd prod
  edit() { kubectl patch podtemplate web --type json -p "[{op: $1, path: /template/spec/containers/$2, value: $3}]" "${@:4}"; }
  accept_all() {
    ids=$({ driftsift check -f app.yaml -o json || true; } | sed -n 's/^      "id": "\(.*\)",/\1/p' | paste -sd,)
    driftsift accept -f app.yaml --finding "$ids" --reason fine
    driftsift check -f app.yaml
  }
  edit replace 0/args '[--x, --y, --a, --c, --d]'
  edit add 1 '{name: side, image: side, env: [{name: DB_PASSWORD, value: cedar-window-12}]}'
  kubectl patch configmap web -p 'data: {phrase: maple-lantern}'
  accept_all
  accept_all
  exits 1 grep -e maple-lantern -e cedar-window driftsift.yaml
  edit replace 1/image other --field-manager kubectl-edit
  exits 1 driftsift check -f app.yaml
  accept_all
  sleep 1
  edit replace 1/env/0/value birch-harbour-31 --field-manager kubectl-set
  exits 1 driftsift check -f app.yaml

  cd ..
  sed -i s/first-of-many/second-of-many/ login.yaml
  id=$(finding password -f login.yaml --base-ref main)
  exits 1 driftsift accept -f login.yaml --base-ref main --finding "$id" --reason fine
  git diff --quiet driftsift.yaml
