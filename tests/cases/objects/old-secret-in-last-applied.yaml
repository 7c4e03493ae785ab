about: A Secret is replaced through an edited copy and marked immutable; a ConfigMap that held its old value is edited. Secret
  values also sit in a custom annotation.
files:
  app.yaml: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: s
    stringData:
      a: birch-magnet-17
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
    data:
      url: "amqp://svc:p%40ss-w0rd-xy@mq/"
      conf: "db:\n  password: |\n    larch-pigeon-52\n"
      xml: "<password>alder-badger-63</password>"
      sp: "requirepass aspen-walrus-74"
      pw: "password: two words-85x"
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27", args: [--db-password, rowan-ferret-96, "-ptarn-vole-07"], livenessProbe: {httpGet: {port: 1, httpHeaders: [{name: X-Api-Key, value: elder-stoat-18}]}}}]}}}
setup: |
  kubectl apply -f app.yaml
  sed 's/-17/-27/;s/w0rd-xy/w0rd-zz/;s/-52/-53/;s/-63/-64/;s/-74/-75/;s/-85x/-86x/;s/-96/-97/;s/-18/-19/' app.yaml | kubectl apply -f -
check: --manifests app.yaml
hidden:
- birch-magnet-17
- birch-magnet-27
- w0rd-zz
- rowan-ferret-97
- rowan-ferret-96
- elder-stoat-19
- words-86x
- larch-pigeon-53
real:
- kind: Secret
  name: s
- kind: ConfigMap
  name: c
- kind: Deployment
  name: d
