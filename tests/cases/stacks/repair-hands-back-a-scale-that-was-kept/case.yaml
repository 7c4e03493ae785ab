about: A scale was kept in the code and deployed, so Pulumi and kubectl share the replicas. Nothing has drifted, but the
  next change of them fails. A repair takes the field from kubectl, with or without a preview, and changes no value.
  Here kubectl writes under Pulumi's name.
setup: |
  python3 -c 'import json; print(json.dumps([s["newState"]["inputs"] for s in json.load(open("preview.json"))["steps"] if s["op"] == "update"][0]))' | sed 's/"kept"/"$NS"/' >web.json
  deploy() { sed "s/\"replicas\": 4/\"replicas\": $1/" web.json | kubectl apply --server-side --field-manager pulumi-kubernetes-6eb1d81d -f -; }
  deploy 1
  kubectl scale deployment/web --replicas 3
  deploy 3
  sed -i "s/\"namespace\": \"kept\"/\"namespace\": \"$NS\"/; s,\"kept/,\"$NS/,; s/aa4d0f61-48d5-4fed-82c2-1ad13f9dc6e3/$(kubectl get deployment web -o 'jsonpath={.metadata.uid}')/" stack.json preview.json
check: --stack stack.json --preview preview.json
real:
- {comparison: change, kind: Deployment, name: web, path: spec.replicas, failsDeploy: true}
shown: [driftsift repair]
then: |
  driftsift repair --stack stack.json | grep 'spec.replicas, from kubectl'
  exits 1 kubectl apply --server-side --field-manager pulumi-kubernetes-6eb1d81d -f web.json
  driftsift repair --stack stack.json --preview preview.json --yes --finding "$(finding replicas --stack stack.json --preview preview.json)"
  is 3 deployment/web '{.spec.replicas}'
  driftsift repair --stack stack.json | grep 'Nothing to repair'
  kubectl apply --server-side --field-manager pulumi-kubernetes-6eb1d81d -f web.json
recorded:
  provider: 4.32.0
  steps: |
    up
    kubectl scale deployment/web --replicas 3
    edit 's,1 /\* scale,3 /* scale,'
    up
    edit 's,3 /\* scale,4 /* scale,'
    pulumi stack export --show-secrets --file stack.json
    PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi preview --json --show-sames >preview.json
  afterwards: '`pulumi up` failed in its preview.'
