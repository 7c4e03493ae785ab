about: Port 53 is served on TCP and UDP. Someone redirects the UDP one to where the TCP one goes.
source: https://github.com/kubernetes/kubernetes/issues/47249
files:
  service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      selector: {app: dns}
      ports:
        - {name: tcp, port: 53, targetPort: 5300}
        - {name: udp, port: 53, protocol: UDP, targetPort: 5353}
setup: |
  kubectl apply -f service.yaml
  kubectl patch service dns --type json -p '[{"op": "replace", "path": "/spec/ports/1/targetPort", "value": 5300}]'
check: --manifests service.yaml
real:
  - {kind: Service, name: dns, path: targetPort, by: kubectl-patch}
