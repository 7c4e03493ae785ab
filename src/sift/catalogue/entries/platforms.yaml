# What OpenShift and the managed clusters do to the objects that are deployed on them.

- name: openshift-image-trigger
  managers: [openshift-controller-manager]
  paths: ['**.containers[*].image', '**.initContainers[*].image']
  edits: [added, changed]
  when:
    - annotation: image.openshift.io/triggers
  reason: The workload declares an image trigger, so OpenShift sets the image to what the stream's tag points at.
  source: https://github.com/openshift/library-go/blob/master/pkg/image/trigger/annotations.go

- name: openshift-deployment-config-trigger
  managers: [openshift-controller-manager]
  kinds: [DeploymentConfig.apps.openshift.io]
  paths:
    - 'spec.template.spec.containers[*].image'
    - 'spec.template.spec.initContainers[*].image'
    - 'spec.triggers[*].imageChangeParams.lastTriggeredImage'
  edits: [added, changed]
  when:
    - field: 'spec.triggers[*].type=ImageChange'
  reason: The DeploymentConfig declares an image trigger, so OpenShift sets the image to what the stream's tag points at.
  source: https://github.com/openshift/openshift-controller-manager/blob/master/pkg/image/trigger/deploymentconfigs/deploymentconfigs.go

- name: openshift-build-config-trigger
  kinds: [BuildConfig.build.openshift.io]
  paths: ['spec.triggers[*].imageChange.lastTriggeredImageID']
  edits: [added, changed]
  reason: OpenShift notes here which image last started a build.
  source: https://github.com/openshift/openshift-controller-manager/blob/master/pkg/image/trigger/buildconfigs/buildconfigs.go

- name: openshift-deployment-config-defaults
  byServer: true
  kinds: [DeploymentConfig.apps.openshift.io]
  paths:
    - spec.selector
    - spec.strategy.type
    - spec.strategy.activeDeadlineSeconds
    - spec.strategy.recreateParams.timeoutSeconds
    - 'spec.strategy.rollingParams.*Seconds'
    - spec.strategy.rollingParams.maxSurge
    - spec.strategy.rollingParams.maxUnavailable
    - 'spec.triggers[type=ConfigChange]'
    - 'spec.triggers[*].imageChangeParams.from.kind'
    - 'spec.triggers[*].imageChangeParams.from.namespace'
  edits: [added]
  reason: OpenShift's API server fills in these defaults, which its schema does not show.
  source: https://github.com/openshift/openshift-apiserver/blob/main/pkg/apps/apis/apps/v1/defaults.go

- name: openshift-image-stream-generation
  byServer: true
  kinds: [ImageStream.image.openshift.io]
  paths: ['spec.tags[*].generation']
  reason: OpenShift's API server numbers each version of a tag.
  source: https://github.com/openshift/openshift-apiserver/blob/main/pkg/image/apiserver/registry/imagestream/strategy.go

- name: openshift-image-stream-defaults
  byServer: true
  kinds: [ImageStream.image.openshift.io]
  paths: ['spec.tags[*].referencePolicy.type', 'spec.tags[*].importPolicy.importMode']
  edits: [added]
  reason: OpenShift's API server fills in these defaults, which its schema does not show.
  source: https://github.com/openshift/openshift-apiserver/blob/main/pkg/image/apis/image/v1/defaults.go

- name: openshift-route-host
  byServer: true
  kinds: [Route.route.openshift.io]
  paths: [spec.host, 'metadata.annotations["openshift.io/host.generated"]']
  edits: [added]
  when:
    - mark: openshift.io/host.generated=true
  reason: The Route declares no host, so OpenShift made one up and marked it as generated.
  source: https://github.com/openshift/library-go/blob/0c62e2597c52a1093f3a42a4e729f11dd453a304/pkg/route/hostassignment/assignment.go

- name: openshift-route-defaults
  byServer: true
  kinds: [Route.route.openshift.io]
  paths: [spec.wildcardPolicy, spec.to.kind, spec.to.weight, 'spec.alternateBackends[*].kind', 'spec.alternateBackends[*].weight', spec.tls.termination]
  edits: [added]
  to: [None, Service, '100', edge]
  reason: OpenShift's API server fills in these defaults, which its schema does not show.
  source: https://github.com/openshift/library-go/blob/master/pkg/route/defaulting/defaults.go

- name: openshift-scc-volumes-sorted
  byServer: true
  kinds: [SecurityContextConstraints.security.openshift.io]
  paths: [volumes]
  edits: [reordered]
  reason: OpenShift stores the allowed volume types sorted.
  source: https://github.com/openshift/apiserver-library-go/blob/master/pkg/securitycontextconstraints/sccdefaults/defaults.go

- name: openshift-scc-host-path
  byServer: true
  kinds: [SecurityContextConstraints.security.openshift.io]
  paths: [volumes]
  edits: [added]
  to: [hostPath]
  when:
    - field: allowHostDirVolumePlugin=true
  reason: The constraints allow host directories, so OpenShift lists hostPath among the volume types.
  source: https://github.com/openshift/apiserver-library-go/blob/master/pkg/securitycontextconstraints/sccdefaults/defaults.go

- name: openshift-scc-defaults
  byServer: true
  kinds: [SecurityContextConstraints.security.openshift.io]
  paths: [allowPrivilegeEscalation, fsGroup.type, supplementalGroups.type]
  edits: [added]
  to: ['true', RunAsAny]
  reason: OpenShift fills in these defaults, which its schema does not show.
  source: https://github.com/openshift/apiserver-library-go/blob/master/pkg/securitycontextconstraints/sccdefaults/defaults.go

- name: openshift-pull-secrets
  managers: ['openshift.io/image-registry-pull-secrets_*', openshift-controller-manager]
  kinds: [ServiceAccount]
  paths: ['imagePullSecrets[name=*-dockercfg-*]', 'secrets[name=*-dockercfg-*]', 'secrets[name=*-token-*]']
  edits: [added]
  reason: OpenShift gives every service account a Secret for pulling from the cluster's own registry.
  source: https://github.com/openshift/openshift-controller-manager/blob/master/pkg/internalregistry/controllers/service_account_controller.go

- name: openshift-service-ca-bundle
  managers: [service-ca-operator]
  kinds: [ConfigMap]
  paths: ['data["service-ca.crt"]']
  edits: [added, changed]
  when:
    - annotation: 'service.*.openshift.io/inject-cabundle=true'
  reason: The ConfigMap asks for the CA that signs the cluster's serving certificates.
  source: https://github.com/openshift/service-ca-operator/blob/main/pkg/controller/cabundleinjector/configmap.go

- name: openshift-trusted-ca-bundle
  managers: ['cluster-network-operator*']
  kinds: [ConfigMap]
  paths: ['data["ca-bundle.crt"]']
  edits: [added, changed]
  when:
    - label: config.openshift.io/inject-trusted-cabundle=true
  reason: The ConfigMap asks for the certificates that the cluster trusts.
  source: https://github.com/openshift/cluster-network-operator/blob/05eb7c78d503eab763543557c54e6657a39483a6/pkg/controller/configmap_ca_injector/controller.go

- name: eks-add-on-label
  managers: [eks]
  paths: ['metadata.labels["eks.amazonaws.com/component"]']
  edits: [added]
  reason: EKS labels the objects that belong to one of its add-ons.
  source: https://docs.aws.amazon.com/eks/latest/userguide/add-ons-configuration.html

- name: aws-load-balancer-class
  byServer: true
  kinds: [Service]
  paths: [spec.loadBalancerClass]
  edits: [added]
  to: [service.k8s.aws/nlb]
  when:
    - field: spec.type=LoadBalancer
  reason: The AWS load balancer controller claims each new load balancer that declares no class.
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/webhooks/core/service_mutator.go

- name: gke-autopilot-resources
  byServer: true
  paths: ['**.containers[*].resources', '**.initContainers[*].resources']
  edits: [added, changed]
  when:
    - mark: autopilot.gke.io/resource-adjustment
  reason: Autopilot fits requests and limits to the sizes that it offers, and has noted that it did so here.
  source: https://github.com/Kong/kong-operator/issues/888

- name: gke-autopilot-defaults
  byServer: true
  paths:
    - '**.annotations["autopilot.gke.io/resource-adjustment"]'
    - '**.annotations["autopilot.gke.io/warden-version"]'
    - '**.tolerations[key=kubernetes.io/arch]'
    - '**.securityContext.seccompProfile'
    - '**.securityContext.capabilities.drop'
  edits: [added]
  when:
    - mark: autopilot.gke.io/warden-version
    - mark: autopilot.gke.io/resource-adjustment
  reason: Autopilot marks each workload that it admits, and adds its own toleration and security defaults.
  source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1566

- name: openshift-pod-security-labels
  managers: [pod-security-admission-label-synchronization-controller, cluster-policy-controller]
  kinds: [Namespace]
  paths: ['metadata.labels["pod-security.kubernetes.io/*"]']
  edits: [added]
  reason: OpenShift labels a namespace with the pod security level that its service accounts may use.
  source: https://github.com/openshift/cluster-policy-controller/blob/main/pkg/psalabelsyncer/podsecurity_label_sync_controller.go
