about: >-
  The manifest leaves clusterIP and the node ports blank, the server allocates them, and the cloud's
  controller adds a finalizer. One port number is served on both TCP and UDP.
source: https://github.com/argoproj/argo-cd/issues/136
files:
  service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      type: LoadBalancer
      clusterIP: ""
      externalTrafficPolicy: Local
      loadBalancerSourceRanges: []
      selector: {app: dns}
      ports:
        - {name: udp, port: 53, protocol: UDP, targetPort: 5353, nodePort: null}
        - {name: tcp, port: 53, nodePort: 0}
setup: |
  kubectl apply -f service.yaml
  kubectl patch service dns --field-manager cloud-controller-manager \
    -p '{"metadata": {"finalizers": ["service.kubernetes.io/load-balancer-cleanup"]}}'
cleanup: |
  kubectl patch service dns --type merge -p '{"metadata": {"finalizers": null}}'
check: --manifests service.yaml
