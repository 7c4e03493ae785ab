//! Forms of kubeconfig, each held against the real kubectl. Both programs must reach the server as
//! the same user, in the same namespace and by the same route, or both must refuse.

mod certificates;
mod forms;
mod proxy;
mod stand_in;

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::http::Listener;
use crate::support::pki::{Authority, Identity};
use crate::support::run::{Outcome, Run, mentions};
use crate::support::workspace::Workspace;
use forms::{ACCEPTED, REFUSED};
use stand_in::{StandIn, Visit};

const TOKEN: &str = "token-maple-lantern-26";
const PROXY_PASSWORD: &str = "quartz-meadow-90";

struct Scene {
    workspace: Workspace,
    config: Value,
    server: StandIn,
    proxy: Listener,
    /// The credentials of the last request to the proxy, which are empty if it gave none.
    proxy_login: Arc<Mutex<Option<String>>>,
}

/// How a program arrived.
#[derive(Debug, PartialEq)]
struct Arrival {
    visit: Option<Visit>,
    proxy_login: Option<String>,
}

fn base64(text: &str) -> Value {
    json!(BASE64_STANDARD.encode(text))
}

impl Scene {
    fn new(form: impl FnOnce(&mut Self)) -> Self {
        let (authority, workspace) = (Authority::new(), Workspace::new().with_tools());
        let (server, proxy_login) = (StandIn::start(&authority.server()), Arc::default());
        let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";
        workspace.write("app.yaml", object);
        let mut scene = Self {
            config: json!({
                "apiVersion": "v1", "kind": "Config", "current-context": "a",
                "clusters": [{"name": "a", "cluster": {
                    "server": format!("https://{}", server.address()),
                    "certificate-authority-data": base64(&authority.pem()),
                }}],
                "users": [{"name": "a", "user": {"token": TOKEN}}],
                "contexts": [{"name": "a", "context": {
                    "cluster": "a", "user": "a", "namespace": "shop",
                }}],
            }),
            proxy: proxy::start(Arc::clone(&proxy_login)),
            proxy_login,
            workspace,
            server,
        };
        form(&mut scene);
        scene.workspace.write("../kubeconfig", &scene.config);
        scene
    }

    fn cluster(&mut self) -> &mut Value {
        &mut self.config["clusters"][0]["cluster"]
    }

    fn context(&mut self) -> &mut Value {
        &mut self.config["contexts"][0]["context"]
    }

    fn user(&mut self) -> &mut Value {
        &mut self.config["users"][0]["user"]
    }

    fn add_entry(&mut self, list: &str, entry: Value) {
        self.config[list].as_array_mut().unwrap().push(entry);
    }

    fn add_to_user(&mut self, fields: Value) {
        let user = self.user().as_object_mut().unwrap();
        user.extend(fields.as_object().unwrap().clone());
    }

    fn use_certificate(&mut self, identity: &Identity) {
        self.add_to_user(json!({
            "client-certificate-data": base64(&identity.certificate),
            "client-key-data": base64(&identity.key),
            "token": null,
        }));
    }

    /// The plugin lies beside the kubeconfig, and adds a line to `runs` each time.
    fn use_plugin(&mut self, status: Value) {
        const VERSION: &str = "client.authentication.k8s.io/v1";
        let answer = json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": status});
        self.workspace.write("answer", answer);
        let script = "echo run >>runs; cat answer";
        self.workspace.write_script("../login", script);
        let exec = json!({"apiVersion": VERSION, "command": "./login", "interactiveMode": "Never"});
        *self.user() = json!({"exec": exec});
    }

    fn serve_and_pin(&mut self, identity: &Identity) {
        self.server = StandIn::start(identity);
        *self.cluster() = json!({
            "server": format!("https://{}", self.server.address()),
            "certificate-authority-data": base64(&identity.certificate),
        });
    }

    /// 0.0.0.0 leads to this machine, but does not count as loopback, which is never proxied.
    fn be_remote(&mut self) {
        let port = self.server.address().port();
        self.cluster()["server"] = json!(format!("https://0.0.0.0:{port}"));
        self.cluster()["tls-server-name"] = json!("cluster.localhost");
    }

    fn set_proxy(&mut self, variable: &str, prefix: &str) {
        let url = format!("{prefix}{}", self.proxy.address);
        self.workspace.set_env(variable, url);
    }

    fn be_remote_with_no_proxy(&mut self, exemptions: &str) {
        self.be_remote();
        self.set_proxy("HTTPS_PROXY", "http://");
        self.workspace.set_env("NO_PROXY", exemptions);
    }

    fn observe(&self, run: Run) -> (Arrival, Outcome) {
        let outcome = run.run();
        let arrival = Arrival {
            visit: self.server.take_visit(),
            proxy_login: self.proxy_login.lock().unwrap().take(),
        };
        (arrival, outcome)
    }

    fn kubectl(&self) -> (Arrival, Outcome) {
        let mut kubectl = self.workspace.command("kubectl");
        kubectl.args(["get", "configmap", "settings"]);
        self.observe(Run::new(kubectl))
    }

    fn driftsift(&self) -> (Arrival, Outcome) {
        let (arrival, outcome) = self.observe(self.workspace.check("--manifests app.yaml"));
        outcome.assert_hides(TOKEN).assert_hides(PROXY_PASSWORD);
        (arrival, outcome)
    }
}

#[test]
fn what_kubectl_accepts_arrives_in_the_same_way() {
    let mut faults = String::new();
    for (name, form) in ACCEPTED {
        let scene = Scene::new(*form);
        let ((theirs, kubectl), (ours, driftsift)) = (scene.kubectl(), scene.driftsift());
        if theirs.visit.is_none() {
            faults += &format!("\n\n{name}: kubectl refuses it\n{kubectl}");
        } else if ours != theirs || driftsift.code != Some(0) {
            faults += &format!("\n\n{name}:\nkubectl: {theirs:?}\nwe: {ours:?}\n{driftsift}");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn what_kubectl_refuses_is_refused_with_the_cause() {
    let mut faults = String::new();
    for ((name, form), cause) in REFUSED {
        let scene = Scene::new(*form);
        let ((theirs, _), (ours, driftsift)) = (scene.kubectl(), scene.driftsift());
        let said = format!("{}{}", driftsift.stdout, driftsift.stderr);
        let is_refused = ours.visit.is_none() && matches!(driftsift.code, Some(2 | 3));
        if theirs.visit.is_some() {
            faults += &format!("\n\n{name}: kubectl accepts it");
        } else if !is_refused || !mentions(&said, cause) {
            faults += &format!("\n\n{name}: expected {cause:?}\n{driftsift}");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_plugin_is_run_once() {
    let Identity { certificate, key } = Authority::new().client("ana", "readers");
    for status in [
        json!({"token": TOKEN, "expirationTimestamp": "2999-01-01T00:00:00Z"}),
        json!({"clientCertificateData": certificate, "clientKeyData": key}),
    ] {
        let scene = Scene::new(|it| {
            it.use_plugin(status);
            it.cluster()["proxy-url"] = json!(format!("http://{}", it.proxy.address));
        });
        scene.driftsift().1.assert_exit(0);
        assert_eq!(scene.workspace.read("runs"), "run\n");
    }
}

#[test]
fn a_plugin_is_run_again_when_its_token_expires() {
    let scene = Scene::new(|it| {
        it.use_plugin(json!({"token": TOKEN}));
        it.workspace.write("renewed", it.workspace.read("answer"));
        it.use_plugin(json!({"token": "stale", "expirationTimestamp": "2001-01-01T00:00:00Z"}));
        let script = "echo run >>runs; cat answer; cp renewed answer";
        it.workspace.write_script("../login", script);
    });
    let visit = scene.driftsift().0.visit.unwrap();
    assert_eq!(visit.identity, [format!("authorization: Bearer {TOKEN}")]);
    assert_eq!(scene.workspace.read("runs"), "run\nrun\n");
}

#[test]
fn a_kubeconfig_past_the_size_limit_is_not_read() {
    let scene = Scene::new(|_| {});
    // The file is sparse, so it takes no room.
    let file = std::fs::File::create(scene.workspace.path("../kubeconfig")).unwrap();
    file.set_len(2 << 30).unwrap();
    scene.driftsift().1.assert_refused("limit");
}

#[test]
fn a_value_of_the_wrong_type_is_placed_and_not_quoted() {
    let scene = Scene::new(|_| {});
    let text = format!("users:\n- name: a\n  user:\n    token: [{TOKEN}]\n");
    scene.workspace.write("../kubeconfig", text);
    scene.driftsift().1.assert_refused("kubeconfig: line 4");
}
