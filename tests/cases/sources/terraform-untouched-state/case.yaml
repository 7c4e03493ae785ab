about: A release, three typed resources, a kubernetes_manifest and a kubectl_manifest are applied and left alone.
  The plan's resource_drift lists four of them, only for nulls that became empty and for a controller's bookkeeping.
  The data source and the random_pet are passed over.
check: --stack state.json --preview plan.json --live live.yaml --project .
hidden: [plum-orchard-41]
recorded:
  provider: OpenTofu 1.11.5, helm 3.1.2, kubernetes 3.1.0, alekc/kubectl 2.1.3, random 3.9.0
  steps: |
    tofu apply
    tofu show -json >state.json
    tofu state pull >pulled.json
    tofu plan -out=plan.bin
    tofu show -json plan.bin >plan.json
