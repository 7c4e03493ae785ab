about: Each of a stack's three ConfigMaps is deleted and repaired in turn, so none has the uid that the stack recorded.
  It is the same cluster all the same. Here kubectl writes under Pulumi's name.
setup: |
  sed -i 's/"namespace": "small"/"namespace": "$NS"/; s,"small/,"$NS/,' stack.json
  python3 - <<'PYTHON'
  import json, subprocess
  stack = json.load(open("stack.json"))
  for resource in stack["deployment"]["resources"][2:]:
      create = "kubectl create --field-manager pulumi-kubernetes -o json -f -".split()
      made = json.loads(subprocess.check_output(create, input=json.dumps(resource["inputs"]).encode()))
      resource["outputs"]["metadata"]["uid"] = made["metadata"]["uid"]
  json.dump(stack, open("stack.json", "w"))
  PYTHON
check: --stack stack.json
real: []
then: |
  for name in one two three; do
    kubectl delete configmap $name
    driftsift repair --stack stack.json --yes
  done
  driftsift check --stack stack.json
  kubectl delete configmap one two three
  for name in one two three; do kubectl create configmap $name --field-manager pulumi-kubernetes; done
  exits 3 driftsift check --stack stack.json
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --show-secrets --file stack.json
