about: A refresh has copied an edit into the stack, and the preview has the program's value. A repair writes that, and
  the stack's copy of the edit is then no drift. On a branch, the program's value may never have been deployed. Here
  kubectl writes under Pulumi's name.
setup: |
  python3 -c 'import json; print(json.dumps([s["newState"]["inputs"] for s in json.load(open("preview.json"))["steps"] if s["op"] == "update"][0]))' | sed 's/"refresh"/"$NS"/' >web.json
  kubectl apply --server-side --field-manager pulumi-kubernetes-f3d9bf8f -f - <web.json
  sed -i "s/\"namespace\": \"refresh\"/\"namespace\": \"$NS\"/; s,\"refresh/,\"$NS/,; s/f324eb0f-c024-4204-bb35-2b9b0fbfae14/$(kubectl get deployment web -o 'jsonpath={.metadata.uid}')/" stack.json preview.json
  until_true sh -c 'kubectl get replicaset -o name | grep web'
  kubectl set image deployment/web web=example.com/web:hotfix --field-manager k9s
check: --stack stack.json --preview preview.json
real:
- {kind: Deployment, name: web, path: image, by: k9s, failsDeploy: true}
- {comparison: change, kind: Deployment, name: web, path: image}
then: |
  git init -qb main && commit deployed && git checkout -qb branch && echo >>index.js && commit edited
  exits 1 driftsift repair --stack stack.json --preview preview.json --yes
  is example.com/web:hotfix deployment/web '{..image}'
  git checkout -q main
  eval "$(undo_it --stack stack.json --preview preview.json)"
  is example.com/web:1.4 deployment/web '{..image}'
  driftsift check --stack stack.json
  sed s/web:1.4/web:1.5/ web.json | kubectl apply --server-side --field-manager pulumi-kubernetes-f3d9bf8f -f -
recorded:
  provider: 4.32.0
  steps: |
    up
    kubectl set env deployment/web DEBUG=1
    kubectl set image deployment/web web=example.com/web:hotfix
    up --refresh
    kubectl set image deployment/web web=example.com/web:hotfix --field-manager k9s
    pulumi refresh --yes
    pulumi stack export --show-secrets --file stack.json
    PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi preview --json --show-sames >preview.json
