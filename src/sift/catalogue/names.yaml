# What the names of field managers say about their writers. `*` is a wildcard, and `.exe` is left off.
# A manager's name is by default the start of its User-Agent, which for a Go program is its file name.

# kubectl and its plugins, other command lines, consoles and desktop clients.
people: [
  kubectl, 'kubectl-*', 'kubectl_*', kubecolor, flux-client-side-apply, argo, argocd, calicoctl,
  clusterctl, cmctl, devspace, eksctl, flux, istioctl, kn, kubeseal, kumactl, linkerd, oc,
  odo, okteto, tkn, virtctl, kubernetes-dashboard, 'Headlamp*', 'headlamp*', 'Lens*', lens,
  'OpenLens*', 'Freelens*', 'freelens*', 'Aptakube*', 'aptakube*', 'Kubernetic*', octant,
  podman-desktop, portainer, kiali, ks-apiserver, insomnia, 'k9s*', 'Mozilla*', 'dashboard*',
  'kubenav*', 'GoogleCloudConsole*', 'PostmanRuntime*',
]

# The default names of HTTP and Kubernetes client libraries. They are people's scripts, unless the
# same name writes the object's status. `unknown` is what the server records for no User-Agent, as
# with kube-rs. PowerShell calls itself Mozilla, as browsers do.
libraries: [
  unknown, curl, Wget, HTTPie, OpenAPI-Generator, Swagger-Codegen, Python, Python-urllib,
  python-urllib3, python-requests, python-httpx, pykube, pykube-ng, new-pykube, kr8s, lightkube,
  Go-http-client, go-resty, '__debug_bin*', '___*go_build*', Kubernetes Java Client,
  fabric8-kubernetes-client, okhttp, Java, Java-http-client, Apache-HttpClient, Vert.x-WebClient,
  node, node-fetch, undici, axios, 'got (https:', kubernetes-client-javascript, Deno, Bun, Ruby,
  rest-client, http.rb, 'Faraday v*', excon, kubernetes-csharp, FxVersion, RestSharp, ureq,
  GuzzleHttp, 'Symfony HttpClient*', ansible-httpget,
]

# These deploy objects from code. What one of them writes to an object that another declares is drift.
deployers: [
  helm, 'helm?', 'helm_v*', 'helm-v*', helm-controller, helm-operator, kustomize-controller,
  flux-operator, argocd-controller, argocd-application-controller, Terraform, HashiCorp,
  'terraform-provider-*', 'pulumi-*', fleetagent, configsync.gke.io, kluctl, skaffold, tanka, timoni,
  werf,
]

# These create an object again from a copy, and so own all of it, whoever wrote each field at first.
restorers: ['velero*', 'kasten*', 'k10*', stork, 'trilio*']

# Controllers with no entry of their own, and the ways in which most others are named.
controllers: [
  manager, controller, operator, '*-controller', '*-controller-*', '*-controllers', '*-operator',
  '*-operator-*', kube-apiserver, kube-scheduler, kube-vip, 'kube-ovn-*', 'k3s*', 'rke2*', kubelet,
  kubelite, hyperkube, vpa-recommender, 'cert-manager*', 'keda*', 'openshift-*', 'openshift.io/*',
  'csi-*', external-dns, kopf, 'argocd-*', '*.crossplane.io/*',
]
