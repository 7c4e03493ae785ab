const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");
const namespace = "ports";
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
new k8s.core.v1.Service("web", { metadata: named("web"), spec: { selector: { app: "web" }, ports: [{ port: 81 }] } });
