# Controllers that fill in what a declaration leaves as a stub.

- name: kubernetes-lease
  kinds: [Lease.coordination.k8s.io]
  paths: [spec.holderIdentity, spec.acquireTime, spec.renewTime, spec.leaseTransitions, spec.leaseDurationSeconds]
  edits: [added, changed]
  reason: Leader election records in a Lease who holds it, since when and for how long.
  source: https://github.com/kubernetes/client-go/blob/master/tools/leaderelection/resourcelock/leaselock.go

- name: kubernetes-lease-by-library
  managers: [fabric8-kubernetes-client, Kubernetes Java Client, okhttp, Vert.x-WebClient, OpenAPI-Generator, kubernetes-csharp, unknown]
  kinds: [Lease.coordination.k8s.io]
  paths: [spec.holderIdentity, spec.acquireTime, spec.renewTime, spec.leaseTransitions]
  edits: [added, changed]
  reason: A program that is not written in Go elects its leader under the name of its client library.
  source: https://kubernetes.io/docs/concepts/architecture/leases/

- name: kubernetes-service-account-token
  managers: [kube-controller-manager, k3s]
  kinds: [Secret]
  paths: [data.token, data.namespace, 'data["ca.crt"]', 'data["service-ca.crt"]']
  edits: [added]
  when:
    - field: type=kubernetes.io/service-account-token
  reason: A Secret of this type asks the control plane for a token, the cluster's CA and the namespace.
  source: https://github.com/kubernetes/kubernetes/blob/00bdb3fade2ef1ada898bd8fae2c6a1958da3a5d/pkg/controller/serviceaccount/tokens_controller.go

- name: external-secrets-target
  managers: ['externalsecrets.external-secrets.io/*', external-secrets]
  kinds: [Secret]
  paths: [data, metadata.labels, metadata.annotations]
  edits: [added, changed]
  when:
    - namedBy:
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        at: [spec.target.name, metadata.name]
    - namedBy:
        apiVersion: external-secrets.io/v1beta1
        kind: ExternalSecret
        at: [spec.target.name, metadata.name]
  reason: An ExternalSecret asks for its values to be merged into this Secret.
  source: https://github.com/external-secrets/external-secrets/blob/main/pkg/controllers/externalsecret/externalsecret_controller.go

- name: sealed-secrets-takes-over
  kinds: [Secret]
  paths: [data, metadata.ownerReferences]
  edits: [added, changed]
  when:
    - annotation: sealedsecrets.bitnami.com/managed=true
    - annotation: sealedsecrets.bitnami.com/patch=true
  reason: The Secret is annotated to take its values from the SealedSecret of the same name.
  source: https://github.com/bitnami-labs/sealed-secrets/blob/main/pkg/controller/controller.go

- name: kubernetes-replicator-data
  managers: [replicator, kubernetes-replicator]
  kinds: [Secret, ConfigMap]
  paths: [data, binaryData]
  edits: [added, changed]
  when:
    - annotation: replicator.v1.mittwald.de/replicate-from
  reason: The object names a source to be copied from, and the replicator keeps it equal to that source.
  source: https://github.com/mittwald/kubernetes-replicator/blob/master/replicate/configmap/configmaps.go

- name: kubernetes-replicator-access
  managers: [replicator, kubernetes-replicator]
  kinds: [Role, RoleBinding, ServiceAccount]
  paths: [rules, subjects, imagePullSecrets]
  when:
    - annotation: replicator.v1.mittwald.de/replicate-from
  reason: The object names a source to be copied from, and the replicator keeps it equal to that source.
  source: https://github.com/mittwald/kubernetes-replicator/blob/master/replicate/role/roles.go

- name: kubernetes-secret-generator-values
  kinds: [Secret]
  paths: [data]
  edits: [added]
  when:
    - annotation: secret-generator.v1.mittwald.de/autogenerate
    - annotation: secret-generator.v1.mittwald.de/type
  reason: The Secret asks for its values to be generated in the cluster.
  source: https://github.com/mittwald/kubernetes-secret-generator/blob/master/pkg/controller/secret/types.go

- name: reflector-mirror
  managers: [kubernetes-csharp, unknown]
  kinds: [Secret, ConfigMap]
  paths: [data, binaryData, 'metadata.annotations["reflector.v1.k8s.emberstack.com/reflected-*"]']
  edits: [added, changed]
  when:
    - annotation: reflector.v1.k8s.emberstack.com/reflects
  reason: The object names a source to mirror, and Reflector keeps it equal to that source.
  source: https://github.com/emberstack/kubernetes-reflector/blob/main/README.md

- name: cert-manager-secret
  managers: [cert-manager-certificates-issuing]
  kinds: [Secret]
  paths: ['data["tls.crt"]', 'data["tls.key"]', 'data["ca.crt"]', 'data["tls-combined.pem"]', 'data["key.der"]', 'data["keystore.*"]', 'data["truststore.*"]']
  edits: [added, changed]
  when:
    - namedBy:
        apiVersion: cert-manager.io/v1
        kind: Certificate
        at: [spec.secretName]
  reason: A Certificate names this Secret, so cert-manager stores the key and each renewal in it.
  source: https://github.com/cert-manager/cert-manager/blob/master/pkg/controller/certificates/issuing/issuing_controller.go

- name: cert-manager-challenge-path
  managers: [cert-manager-challenges]
  kinds: [Ingress]
  paths: [spec.rules]
  edits: [added]
  when:
    - annotation: acme.cert-manager.io/http01-edit-in-place=true
  reason: The Ingress asks to serve ACME challenges itself, so cert-manager adds a path for as long as one is open.
  source: https://github.com/cert-manager/cert-manager/blob/master/pkg/issuer/acme/http/ingress.go

- name: cert-manager-openshift-route
  kinds: [Route.route.openshift.io]
  paths: [spec.tls.key, spec.tls.certificate]
  edits: [added, changed]
  when:
    - annotation: cert-manager.io/issuer-name
    - annotation: cert-manager.io/issuer
  reason: The Route names an issuer, so cert-manager writes the key and each renewal into it.
  source: https://github.com/cert-manager/openshift-routes/blob/main/internal/controller/sync.go

- name: trust-manager-bundle
  managers: [trust-manager]
  kinds: [ConfigMap, Secret]
  paths: [data, binaryData, metadata.ownerReferences]
  edits: [added, changed]
  when:
    - mark: trust.cert-manager.io/bundle
    - mark: trust-manager.io/bundle
  reason: The object is the target of a Bundle, and trust-manager writes the bundle's certificates into it.
  source: https://github.com/cert-manager/trust-manager/blob/main/pkg/apis/trust/v1alpha1/types_bundle.go

- name: argo-cd-own-secret
  managers: [argocd-server]
  alsoPeople: true
  kinds: [Secret]
  paths: ['data["server.secretkey"]', 'data["admin.password"]', 'data["admin.passwordMtime"]', 'data["tls.crt"]', 'data["tls.key"]']
  edits: [added]
  when:
    - field: metadata.name=argocd-secret
  reason: On first start, Argo CD makes whichever of its signing key, admin password and certificate are not declared.
  source: https://github.com/argoproj/argo-cd/blob/master/util/settings/settings.go

- name: crossplane-references
  managers: [managed.crossplane.io/api-simple-reference-resolver]
  paths: [spec.forProvider, spec.initProvider]
  edits: [added, reordered]
  reason: Crossplane resolves the declared references and selectors, and writes what they stand for beside them.
  source: https://github.com/crossplane/crossplane-runtime/blob/main/pkg/reconciler/managed/api.go

- name: crossplane-late-initialisation
  managers: [provider, 'crossplane-*-provider']
  paths: [spec.forProvider]
  edits: [added]
  from: ['']
  reason: A Crossplane provider copies into the spec the values that the outside service chose for fields left open.
  source: https://github.com/crossplane/crossplane-runtime/blob/main/pkg/reconciler/managed/reconciler.go

- name: crossplane-composition
  managers: [crossplane, apiextensions.crossplane.io/claim, apiextensions.crossplane.io/composite]
  paths:
    - spec.resourceRef
    - spec.resourceRefs
    - spec.compositionRef
    - spec.compositionRevisionRef
    - spec.compositionRevisionSelector
    - spec.writeConnectionSecretToRef
    - spec.crossplane.resourceRefs
    - spec.crossplane.compositionRef
    - spec.crossplane.compositionRevisionRef
    - spec.crossplane.compositionRevisionSelector
  edits: [added]
  reason: Crossplane records on a claim or a composite which composition it chose, and what it made from it.
  source: https://github.com/crossplane/crossplane/blob/main/internal/controller/apiextensions/claim/syncer_ssa.go

- name: cluster-api-endpoint
  kinds: ['*.cluster.x-k8s.io']
  paths: [spec.controlPlaneEndpoint]
  from: ['', '0']
  reason: Cluster API fills in the address of the control plane once the infrastructure has one.
  source: https://github.com/kubernetes-sigs/cluster-api/blob/main/core/reconcilers/cluster/cluster_controller_phases.go

- name: calico-installation-defaults
  managers: [operator]
  kinds: [Installation.operator.tigera.io]
  paths: [spec]
  edits: [added]
  from: ['']
  reason: Calico's operator writes the defaults that it chose, and what it found out about the cluster, back into the Installation.
  source: https://github.com/tigera/operator/blob/master/pkg/controller/installation/core_controller.go

- name: gloo-lambda-discovery
  managers: [discovery]
  kinds: [Upstream.gloo.solo.io]
  paths: [spec.aws.lambdaFunctions]
  edits: [added]
  reason: Gloo's function discovery lists in an AWS Upstream the Lambda functions that it finds there.
  source: https://github.com/solo-io/gloo/blob/138d5a8e63cd7585ef31ac9c701ced984fc253b5/projects/discovery/pkg/fds/discoveries/aws/aws.go

- name: kube-vip-address
  managers: [kube-vip-cloud-provider]
  kinds: [Service]
  paths: [spec.loadBalancerIP, metadata.labels.implementation, 'metadata.annotations["kube-vip.io/loadbalancerIPs"]']
  edits: [added]
  when:
    - field: spec.type=LoadBalancer
  reason: The Service asks for a load balancer and names no address, so kube-vip gives it one from its pool.
  source: https://github.com/kube-vip/kube-vip-cloud-provider/blob/main/pkg/provider/loadBalancer.go
