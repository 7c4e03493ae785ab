const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");
const namespace = "small";
// The cluster has no nodes, so nothing ever becomes ready.
const named = (name, labels) => ({ name, namespace, labels, annotations: { "pulumi.com/skipAwait": "true" } });
const workload = (name, container = {}, spec = {}, labels) => ({
  metadata: named(name, labels),
  spec: {
    replicas: 1,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name, image: `example.com/${name}:1.4`, ...container }] },
    },
    ...spec,
  },
});
for (const name of ["one", "two", "three"]) new k8s.core.v1.ConfigMap(name, { metadata: named(name), data: { name } });
