const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");
const namespace = "orders";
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
const config = new pulumi.Config();
const env = [{ name: "DSN", value: pulumi.secret("postgres://shop:walnut-harbor-73@db") }, { name: "MODE", value: "one" }];
new k8s.apps.v1.Deployment("web", workload("web", { env, image: "example.com/web:1.5" }));
new k8s.apps.v1.Deployment("worker", workload("worker", { args: ["--fast=3"] }));
