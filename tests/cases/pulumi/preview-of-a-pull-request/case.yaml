about: The program changes an image, replaces a ConfigMap, adds a Service, removes another and resizes a database,
  which is no Kubernetes object. The preview is the only source, and it lists unchanged resources too, so the Deployment
  that was scaled by hand is found.
check: --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Deployment, name: web, path: image}
- {comparison: change, kind: ConfigMap, name: settings, path: timeout}
- {comparison: change, kind: Service, name: search}
- {comparison: change, kind: Service, name: cache}
- {kind: Deployment, name: worker, path: spec.replicas, overwritten: false}
recorded:
  provider: 4.32.0
  steps: |
    up
    kubectl scale deployment/worker --replicas 0
    edit 's/{ resources, env/{ image: "example.com\/web:1.5", resources, env/; s/"30s"/"45s"/; s/"cache"/"search"/g; s/"small"/"large"/'
    pulumi preview --json --show-sames >preview.json
