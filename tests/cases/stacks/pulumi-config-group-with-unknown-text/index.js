const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");
const namespace = "groups";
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
class Database extends pulumi.dynamic.Resource {
  constructor(name, inputs) {
    const outs = ({ size }) => ({ size, address: "db.internal" });
    super({ create: async (news) => ({ id: "db", outs: outs(news) }), update: async (_i, _o, news) => ({ outs: outs(news) }), diff: async (_i, olds, news) => ({ changes: olds.size !== news.size }) }, name, { ...inputs, address: undefined });
  }
}
const database = new Database("orders", { size: "large" });
const text = (name) => pulumi.interpolate`{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}, namespace: ${namespace}}, data: {host: ${database.address}}}`.apply((it) => "---\n" + it);
new k8s.yaml.v2.ConfigGroup("newer", { yaml: text("newer") });
new k8s.yaml.ConfigGroup("older", { yaml: [text("older")] });
