# Controllers that set how many replicas there are, or how large they are.

- name: keda-replicas
  managers: [keda]
  paths: [spec.replicas, spec.shards]
  when:
    - namedBy:
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        at: [spec.scaleTargetRef.name]
        kindAt: spec.scaleTargetRef.kind
      atLeast: spec.minReplicaCount
      atMost: spec.maxReplicaCount
    - namedBy:
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        at: [spec.scaleTargetRef.name]
        kindAt: spec.scaleTargetRef.kind
        field: spec.idleReplicaCount
      atMost: spec.idleReplicaCount
    - namedBy:
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        at: [spec.scaleTargetRef.name]
        kindAt: spec.scaleTargetRef.kind
        field: 'metadata.annotations["autoscaling.keda.sh/paused-replicas"]'
      atLeast: 'metadata.annotations["autoscaling.keda.sh/paused-replicas"]'
      atMost: 'metadata.annotations["autoscaling.keda.sh/paused-replicas"]'
  reason: A ScaledObject names this workload. KEDA sets the count itself on the way to and from zero, and while the ScaledObject is paused.
  source: https://github.com/kedacore/keda/blob/main/controllers/keda/scaledobject_controller.go

- name: keda-idle
  managers: [keda]
  paths: [spec.replicas]
  to: ['0']
  when:
    - namedBy:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        at: [spec.scaleTargetRef.name]
        kindAt: spec.scaleTargetRef.kind
        field: 'metadata.labels["scaledobject.keda.sh/name"]'
        unlessListed: {apiVersion: keda.sh/v1alpha1, kind: ScaledObject}
  reason: The autoscaler that KEDA made names this workload, and KEDA itself takes an idle one to zero.
  source: https://github.com/kedacore/keda/blob/main/controllers/keda/scaledobject_controller.go

- name: keda-adopted-autoscaler
  managers: [keda]
  kinds: [HorizontalPodAutoscaler.autoscaling]
  paths: [spec, metadata.labels, metadata.annotations, metadata.ownerReferences]
  when:
    - namedBy:
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        at: [spec.advanced.horizontalPodAutoscalerConfig.name]
        field: 'metadata.annotations["scaledobject.keda.sh/transfer-hpa-ownership"]=true'
  reason: A ScaledObject asks to take this autoscaler over, so KEDA rewrites it from the ScaledObject.
  source: https://github.com/kedacore/keda/blob/main/controllers/keda/hpa.go

- name: cluster-autoscaler-node-group
  managers: [cluster-autoscaler]
  kinds: [MachineDeployment, MachineSet, MachinePool]
  paths: [spec.replicas]
  when:
    - annotation: '*/cluster-api-autoscaler-node-group-max-size'
      atLeast: 'metadata.annotations["*/cluster-api-autoscaler-node-group-min-size"]'
      atMost: 'metadata.annotations["*/cluster-api-autoscaler-node-group-max-size"]'
    - mark: '*/cluster-api-autoscaler-node-group-max-size'
      atLeast: 'metadata.annotations["*/cluster-api-autoscaler-node-group-min-size"]'
      atMost: 'metadata.annotations["*/cluster-api-autoscaler-node-group-max-size"]'
  reason: The node group is annotated with a smallest and a largest size, which hands its size to the cluster autoscaler.
  source: https://github.com/kubernetes/autoscaler/blob/039fb36fa718343ef0b615326aaf49426c5ad4f0/cluster-autoscaler/cloudprovider/clusterapi/clusterapi_unstructured.go

- name: cluster-api-external-autoscaler
  kinds: [MachinePool.cluster.x-k8s.io]
  paths: [spec.replicas]
  when:
    - annotation: cluster.x-k8s.io/replicas-managed-by
  reason: The pool declares that an autoscaler outside the cluster decides its size, and its provider copies that size back.
  source: https://github.com/kubernetes-sigs/cluster-api/blob/main/api/core/v1beta2/common_types.go

- name: cluster-proportional-autoscaler-replicas
  managers: [cluster-proportional-autoscaler]
  kinds: [Deployment, StatefulSet, ReplicaSet, ReplicationController]
  paths: [spec.replicas]
  reason: The proportional autoscaler keeps the count of the workload it was pointed at in step with the cluster's nodes and cores.
  source: https://github.com/kubernetes-sigs/cluster-proportional-autoscaler/blob/master/pkg/autoscaler/k8sclient/k8sclient.go

- name: cluster-proportional-vertical-autoscaler-resources
  managers: [cpvpa]
  kinds: [Deployment, DaemonSet, ReplicaSet]
  paths: ['spec.template.spec.containers[*].resources']
  edits: [added, changed]
  reason: The vertical proportional autoscaler sizes the containers of the workload it was pointed at by the size of the cluster.
  source: https://github.com/kubernetes-sigs/cluster-proportional-vertical-autoscaler/blob/master/pkg/autoscaler/k8sclient/k8sclient.go

- name: addon-resizer-resources
  managers: [pod_nanny]
  kinds: [Deployment]
  paths: ['spec.template.spec.containers[*].resources']
  edits: [added, changed]
  reason: The addon resizer sets the requests and limits of the container it watches from the number of nodes.
  source: https://github.com/kubernetes/autoscaler/blob/002fe023dee32d852afb41adb368f981b22cbfd3/addon-resizer/nanny/kubernetes_client.go

- name: kube-downscaler-record
  managers: [pykube-ng, new-pykube, gokubedownscaler]
  paths: ['metadata.annotations["downscaler/original-replicas"]']
  reason: The downscaler notes here what it will restore when the downtime ends.
  source: https://github.com/caas-team/py-kube-downscaler/blob/main/kube_downscaler/scaler.py

- name: kube-downscaler-downtime
  managers: [pykube-ng, new-pykube, gokubedownscaler]
  paths:
    - spec.replicas
    - spec.minReplicas
    - spec.minRunners
    - spec.numberOfInstances
    - spec.suspend
    - spec.minAvailable
    - spec.maxUnavailable
    - spec.template.spec.nodeSelector.kube-downscaler-non-existent
    - 'spec.template.spec.nodeSelector["downscaler/match-none"]'
    - 'metadata.annotations["autoscaling.keda.sh/paused-replicas"]'
  edits: [added, changed]
  when:
    - mark: downscaler/original-replicas
  reason: The downscaler has put this to sleep for a scheduled downtime, and has noted what to restore afterwards.
  source: https://github.com/caas-team/py-kube-downscaler/blob/main/kube_downscaler/scaler.py

- name: go-kube-downscaler-load-balancers
  managers: [gokubedownscaler]
  kinds: [Service, Ingress, Gateway.gateway.networking.k8s.io]
  paths: [spec.type, spec.ingressClassName, spec.gatewayClassName]
  to: [ClusterIP, kube-downscaler-ingress-class, kube-downscaler-gateway-class]
  when:
    - mark: downscaler/original-replicas
  reason: The downscaler gives up the load balancer for a scheduled downtime, and has noted what to restore afterwards.
  source: https://github.com/caas-team/GoKubeDownscaler/blob/main/internal/pkg/scalable/services.go

- name: kube-green-sleep
  managers: [kube-green]
  kinds: [Deployment, StatefulSet]
  paths: [spec.replicas]
  to: ['0']
  reason: kube-green scales the workloads of a namespace to zero during the hours that its SleepInfo gives.
  source: https://github.com/kube-green/kube-green/blob/main/api/v1alpha1/defaultpatches.go

- name: kube-green-suspend
  managers: [kube-green]
  kinds: [CronJob]
  paths: [spec.suspend]
  to: ['true']
  reason: kube-green suspends the CronJobs of a namespace during the hours that its SleepInfo gives.
  source: https://github.com/kube-green/kube-green/blob/main/api/v1alpha1/defaultpatches.go

- name: sablier-on-demand
  managers: [sablier]
  kinds: [Deployment, StatefulSet]
  paths: [spec.replicas]
  when:
    - label: sablier.enable=true
  reason: The workload is labelled for Sablier, which stops it when it is idle and starts it on the next request.
  source: https://github.com/sablierapp/sablier/blob/main/pkg/provider/kubernetes/workload_scale.go

- name: openshift-idled
  managers: [oc, openshift-controller-manager]
  kinds: [Deployment, DeploymentConfig, StatefulSet, ReplicaSet, ReplicationController]
  paths: [spec.replicas]
  to: ['0']
  when:
    - mark: idling.alpha.openshift.io/previous-scale
  reason: The workload is idled. OpenShift restores the noted count when traffic next reaches its Service.
  source: https://github.com/openshift/openshift-controller-manager/blob/master/pkg/unidling/controller/unidling_controller.go

- name: openshift-idling-record
  managers: [oc, openshift-controller-manager]
  paths: ['metadata.annotations["idling.alpha.openshift.io/*"]']
  reason: Idling notes when it began and what to wake, and OpenShift takes the notes away on waking.
  source: https://github.com/openshift/openshift-controller-manager/blob/master/pkg/unidling/controller/unidling_controller.go

- name: eck-autoscaler
  managers: [elastic-operator]
  kinds: [Elasticsearch.elasticsearch.k8s.elastic.co]
  paths:
    - 'spec.nodeSets[*].count'
    - 'spec.nodeSets[*].resources'
    - 'spec.nodeSets[*].podTemplate.spec.containers[name=elasticsearch].resources'
    - 'spec.nodeSets[*].volumeClaimTemplates[*].spec.resources'
  edits: [added, changed]
  when:
    - namedBy:
        apiVersion: autoscaling.k8s.elastic.co/v1alpha1
        kind: ElasticsearchAutoscaler
        at: [spec.elasticsearchRef.name]
  reason: An ElasticsearchAutoscaler names this cluster, so the operator sets the number and size of its nodes.
  source: https://github.com/elastic/cloud-on-k8s/blob/main/pkg/controller/autoscaling/elasticsearch/reconcile.go

- name: pvc-autoresizer-storage
  managers: [pvc-autoresizer]
  kinds: [PersistentVolumeClaim]
  paths: [spec.resources.requests.storage]
  edits: [changed]
  when:
    - annotation: resize.topolvm.io/storage_limit
  reason: The claim declares a limit to grow to, and the resizer enlarges it as the volume fills.
  source: https://github.com/topolvm/pvc-autoresizer/blob/main/internal/runners/pvc_autoresizer.go
