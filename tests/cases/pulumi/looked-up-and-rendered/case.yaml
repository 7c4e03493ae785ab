about: One object is only looked up by the program and is then edited; another is written to a folder and never
  applied. Neither is this stack's desired state in the cluster.
check: --stack stack.json --live live.yaml
real: []
recorded:
  provider: 4.32.0
  steps: |
    kubectl create namespace shop
    kubectl create configmap zone --from-literal name=east
    up
    pulumi stack export --file stack.json
    kubectl patch configmap zone -p '{"data":{"name":"west"}}'
