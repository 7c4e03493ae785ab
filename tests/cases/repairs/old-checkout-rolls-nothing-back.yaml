about: >-
  Version 2 is merged and deployed, and that deploy also retires a CronJob. The operator's clone has fetched this, and
  is still one commit behind. A repair from there must not roll the image back or bring the CronJob back. Once the
  clone is up to date, it puts back the replicas that were changed by hand.
files:
  origin/deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1
  origin/deploy/purge.yaml: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: purge}
    spec:
      schedule: "0 2 * * *"
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: "example.com/purge:1"}]
setup: |
  cd origin; git init -q -b main; commit one
  kubectl apply -f deploy
  git clone -q . ../clone
  sed -i s/web:1/web:2/ deploy/web.yaml
  kubectl delete -f deploy/purge.yaml; rm deploy/purge.yaml
  commit two
  kubectl apply -f deploy
  git -C ../clone fetch -q
  kubectl scale deployment web --replicas 5
check: --manifests origin/deploy
real:
  - {kind: Deployment, name: web, path: replicas}
then: |
  cd clone
  driftsift repair --manifests deploy --yes || true
  is example.com/web:2 deployment/web '{.spec.template.spec.containers[0].image}'
  absent cronjob purge
  git merge -q --ff-only origin/main
  driftsift repair --manifests deploy --yes
  is 2 deployment/web '{.spec.replicas}'
