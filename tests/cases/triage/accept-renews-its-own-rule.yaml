about: >-
  The command in a report accepts only the value that it showed. A second acceptance of the field takes the place of the
  first. A deleted object, a removed key and text that looks like YAML can be accepted too, each alone.
files:
  deploy/maps.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {level: info, mode: live, note: none}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: old}, data: {a: b}}
  driftsift.yaml: "version: 1\r\nsources: {manifests: [deploy]}\r\nignore: # none so far\r\n"
setup: |
  kubectl apply -f deploy
  kubectl patch configmap web -p 'data: {level: debug}'
check: --config driftsift.yaml
real:
  - {kind: ConfigMap, name: web, path: level}
then: |
  offered() { { driftsift check -o markdown || true; } | grep -o 'driftsift accept -[^`]*' | sed 's/why this is fine/The sale/'; }
  reviewed=$(offered)
  kubectl patch configmap web -p 'data: {level: trace}'
  exits 1 eval "$reviewed"
  exits 1 grep level driftsift.yaml
  reviewed=$(offered)
  eval "$reviewed"
  eval "$reviewed --for 2w"
  driftsift check
  kubectl patch configmap web -p 'data: {level: "1.10"}'
  eval "$(offered)"
  [[ $(grep -c resource: driftsift.yaml) == 1 ]]
  exits 1 grep expires driftsift.yaml
  exits 1 grep -v $'\r$' driftsift.yaml
  grep -q '# none so far' driftsift.yaml
  exits 2 driftsift accept --finding 0123456789abcdef --reason x --for 5m
  exits 2 driftsift accept --finding 0123456789abcdef --reason ' '
  exits 2 driftsift accept --finding 0123456789abcdef --reason 'why this is fine'
  exits 1 driftsift accept --finding 0123456789abcdef --reason x

  kubectl delete configmap old
  kubectl patch configmap web -p 'data: {mode: null, note: "a\"\n- path: \"**\"\n"}'
  for word in mode note ''; do
    exits 1 driftsift check
    driftsift accept --finding "$(finding "$word")" --reason $'two\nlines: here'
  done
  driftsift check
  [[ $(grep -c resource: driftsift.yaml) == 4 ]]
