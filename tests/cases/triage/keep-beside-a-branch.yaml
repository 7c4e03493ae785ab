about: The branch has its own number of replicas, which keep writes over only if that finding is named. Naming one
  field of a probe keeps the whole probe. The file's line ends and its mark stay.
files:
  deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: example.com/shop:1.4
              env:
                - {name: MODE, value: live}
                - {name: DEBUG, value: "on"}
setup: |
  sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' deploy/web.yaml
  git init -q -b main
  commit deployed
  kubectl apply -f deploy
  git switch -qc change
  sed -i 's/replicas: 1/replicas: 3/' deploy/web.yaml
  commit change
  kubectl scale deployment web --replicas 5
  kubectl patch deployment web -p 'spec: {template: {spec: {containers: [{name: main, livenessProbe: {httpGet: {path: /up, port: 80}}}]}}}'
check: --manifests deploy --base-ref main
real:
  - {comparison: change, kind: Deployment, name: web, path: replicas}
  - {kind: Deployment, name: web, path: replicas}
  - {kind: Deployment, name: web, path: path}
  - {kind: Deployment, name: web, path: port}
then: |
  sources='--manifests deploy --base-ref main'
  driftsift keep $sources --finding "$(finding httpGet.path $sources)" --yes
  grep -q 'port: 80' deploy/web.yaml
  exits 1 grep -q Threshold deploy/web.yaml
  exits 1 driftsift keep $sources --yes >../said.txt
  grep -q 'In the code already' ../said.txt
  grep -q 'replicas: 3' deploy/web.yaml
  driftsift keep $sources --yes $(grep -o -e '--finding [0-9a-f]*' ../said.txt)
  grep -q 'replicas: 5' deploy/web.yaml
  exits 1 grep -qv $'\r$' deploy/web.yaml
  [[ $(head -c3 deploy/web.yaml) == $'\xef\xbb\xbf' ]]
  exits 1 driftsift keep $sources --finding 0123456789abcdef
  exits 2 driftsift keep $sources --offline
