# Webhook servers and certificate tools that complete their own configuration.

- name: istio-validator-closes
  managers: [pilot-discovery]
  kinds: [ValidatingWebhookConfiguration]
  paths: ['webhooks[*].failurePolicy']
  from: [Ignore]
  to: [Fail]
  when:
    - label: istio.io/rev
    - label: app=istiod
  reason: Istio ships its validator open, so that it can be installed, and istiod closes it once it answers.
  source: https://github.com/istio/istio/blob/07e9da3e6e0585bf288a245c1f80b66e75044c0f/pkg/webhooks/validation/controller/controller.go

- name: kube-webhook-certgen-closes
  managers: [kube-webhook-certgen]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  paths: ['webhooks[*].failurePolicy']
  from: [Ignore]
  to: [Fail]
  reason: The chart ships its webhook open, and its certificate job closes it as it installs the CA.
  source: https://github.com/jet/kube-webhook-certgen/blob/master/pkg/k8s/k8s.go

- name: knative-webhook-completes
  managers: [webhook]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration, CustomResourceDefinition]
  paths:
    - 'webhooks[*].rules'
    - 'webhooks[*].clientConfig.service.path'
    - 'webhooks[*].namespaceSelector.matchExpressions[key=*knative.dev*]'
    - 'webhooks[*].reinvocationPolicy'
    - spec.conversion.webhook.clientConfig.service.path
    - metadata.ownerReferences
  edits: [added]
  reason: A webhook built on Knative's library, as Tekton's is, ships as a stub and fills in what it handles and where when it starts.
  source: https://github.com/knative/pkg/blob/main/webhook/resourcesemantics/defaulting/defaulting.go

- name: knative-webhook-rewrites
  managers: [webhook]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  paths:
    - 'webhooks[*].rules'
    - 'webhooks[*].clientConfig.service.path'
    - 'webhooks[*].namespaceSelector.matchExpressions[key=*knative.dev*]'
    - 'webhooks[*].reinvocationPolicy'
  when:
    - field: 'metadata.name=*.knative.dev'
    - field: 'metadata.name=*.tekton.dev'
  reason: Knative's and Tekton's webhooks replace the shipped rules with the kinds that their own code handles.
  source: https://github.com/knative/pkg/blob/main/webhook/resourcesemantics/validation/reconcile_config.go

- name: knative-webhook-certificate
  managers: [webhook]
  kinds: [Secret]
  paths: ['data["server-key.pem"]', 'data["server-cert.pem"]', 'data["ca-cert.pem"]']
  edits: [added]
  reason: A webhook built on Knative's library keeps its serving certificate in a Secret that ships empty.
  source: https://github.com/knative/pkg/blob/main/webhook/certificates/resources/secret.go

- name: cert-manager-ca-injector
  managers: [cert-manager-cainjector, cainjector]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration, CustomResourceDefinition, APIService]
  paths: ['**.caBundle']
  edits: [added, changed]
  when:
    - annotation: 'cert-manager.io/inject-*'
  reason: The object asks cert-manager to inject a CA, and the injector keeps the bundle current.
  source: https://github.com/cert-manager/cert-manager/blob/master/cmd/cainjector/app/controller.go

- name: cert-controller-certificate
  managers: [gatekeeper, keda, controller]
  kinds: [Secret]
  paths: ['data["ca.crt"]', 'data["ca.key"]', 'data["tls.crt"]', 'data["tls.key"]']
  edits: [added]
  reason: Gatekeeper, KEDA and MetalLB each make their own CA and serving certificate, and keep them in a Secret that ships empty.
  source: https://github.com/open-policy-agent/cert-controller/blob/master/pkg/rotator/rotator.go

- name: vault-injector-ca
  managers: [vault-k8s]
  kinds: [MutatingWebhookConfiguration]
  paths: ['webhooks[*].clientConfig.caBundle']
  edits: [added, changed]
  reason: Vault's injector makes its own CA, and writes it into its webhook.
  source: https://github.com/hashicorp/vault-k8s/blob/main/subcommand/injector/command.go

- name: external-secrets-webhook-service
  managers: [external-secrets]
  kinds: [ValidatingWebhookConfiguration, CustomResourceDefinition]
  paths: ['**.clientConfig.service.name', '**.clientConfig.service.namespace']
  edits: [added, changed]
  when:
    - field: 'spec.group=*external-secrets.io'
    - field: 'webhooks[*].name=*.external-secrets.io'
  reason: The certificate controller of External Secrets points the project's webhooks at the Service that it was started with.
  source: https://github.com/external-secrets/external-secrets/blob/main/pkg/controllers/crds/crds_controller.go

- name: external-secrets-webhook-certificate
  managers: [external-secrets]
  kinds: [Secret]
  paths: ['data["ca.crt"]', 'data["ca.key"]', 'data["tls.crt"]', 'data["tls.key"]']
  edits: [added]
  when:
    - label: external-secrets.io/component=webhook
  reason: External Secrets makes its own CA and serving certificate, and keeps them in this Secret, which ships empty.
  source: https://github.com/external-secrets/external-secrets/blob/main/pkg/controllers/crds/crds_controller.go

- name: openkruise-webhook-template
  managers: [kruise-manager]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  paths: [metadata.annotations.template, 'webhooks[*].clientConfig.service.name', 'webhooks[*].clientConfig.service.namespace']
  edits: [added, changed]
  reason: OpenKruise keeps a copy of its shipped webhooks in an annotation, and points them at its own Service.
  source: https://github.com/openkruise/kruise/blob/master/pkg/webhook/util/configuration/configuration.go

- name: kyverno-completes-policy
  managers: [kyverno]
  kinds: [Policy.kyverno.io, ClusterPolicy.kyverno.io]
  paths: ['spec.rules[name=autogen-*]', 'metadata.annotations["pod-policies.kyverno.io/autogen-controllers"]']
  edits: [added]
  reason: Kyverno writes a policy back with the rules that it derives for pod controllers.
  source: https://github.com/kyverno/kyverno/issues/2234

- name: aks-admissions-enforcer
  managers: [admissionsenforcer]
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  paths:
    - 'webhooks[*].namespaceSelector.matchExpressions[key=control-plane]'
    - 'webhooks[*].namespaceSelector.matchExpressions[key=kubernetes.azure.com/managedby]'
  edits: [added]
  reason: AKS keeps every webhook away from its own namespaces by adding these expressions.
  source: https://github.com/Azure/AKS/issues/4002
