//! A real etcd, API server and controller manager on loopback.
//!
//! It has no nodes, so pods stay pending. Defaulting, admission, RBAC and controllers all work.

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::RequestBuilder;
use serde::Deserialize;
use serde_json::{Value, json};

use super::daemon::Daemon;
use super::http::{self, Reply};
use super::pki::Authority;
use super::tools::is_oldest_kubernetes;

/// The group that may get and list everything.
pub(crate) const READERS: &str = "readers";
/// The API server reads its tokens once, so users are made in advance.
const USERS: usize = 2000;

pub(crate) struct ControlPlane {
    pub address: SocketAddr,
    pub authority: Authority,
    pub folder: PathBuf,
    client: reqwest::Client,
    token_prefix: String,
    users_taken: AtomicUsize,
    /// Stopped in this order.
    daemons: Vec<Daemon>,
}

#[derive(Clone)]
pub(crate) struct User {
    pub name: String,
    pub token: String,
}

/// A request, as the audit log has it.
#[derive(Debug, Deserialize)]
pub(crate) struct Audited {
    pub verb: String,
    #[serde(rename = "requestURI")]
    pub uri: String,
}

impl ControlPlane {
    /// The one that all tests of a run share.
    pub(crate) fn shared() -> &'static Self {
        static SHARED: LazyLock<ControlPlane> = LazyLock::new(|| ControlPlane::start("*"));
        &SHARED
    }

    /// For tests that need a second cluster, or that would break Helm in the shared one.
    pub(crate) fn spare() -> &'static Self {
        static SPARE: LazyLock<ControlPlane> = LazyLock::new(|| ControlPlane::start("namespace"));
        &SPARE
    }

    /// `controllers` is the controller manager's flag of that name.
    pub(crate) fn start(controllers: &str) -> Self {
        let folder = tempfile::TempDir::with_prefix("driftsift-cluster-")
            .unwrap()
            .keep();
        let authority = Authority::new();
        let root = reqwest::Certificate::from_pem(authority.pem().as_bytes()).unwrap();
        let [api, etcd, peer] = free_addresses();
        let mut plane = Self {
            address: api,
            client: http::client()
                .no_proxy()
                .tls_certs_only([root])
                .build()
                .unwrap(),
            authority,
            token_prefix: format!("{:032x}", fastrand::u128(..)),
            users_taken: AtomicUsize::new(0),
            daemons: vec![Daemon::remover(&folder)],
            folder,
        };
        plane.write_settings();
        plane.launch(
            "etcd",
            &format!(
                "--data-dir etcd --listen-peer-urls http://{peer}
                 --listen-client-urls http://{etcd} --advertise-client-urls http://{etcd}"
            ),
        );
        let mutating_policies = if is_oldest_kubernetes() {
            ""
        } else {
            "--feature-gates MutatingAdmissionPolicy=true
             --runtime-config admissionregistration.k8s.io/v1beta1=true"
        };
        plane.launch(
            "kube-apiserver",
            &format!(
                "--etcd-servers http://{etcd} --secure-port {}
                 --bind-address 127.0.0.1 --advertise-address 127.0.0.1
                 --tls-cert-file server.crt --tls-private-key-file server.key
                 --client-ca-file ca.crt --token-auth-file tokens.csv --authorization-mode RBAC
                 --service-account-key-file accounts.pub
                 --service-account-signing-key-file accounts.key
                 --service-account-issuer https://kubernetes.default.svc
                 --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/16
                 --audit-policy-file audit-policy.json --audit-log-path audit.log
                 --audit-log-maxsize 4096 --allow-privileged {mutating_policies}",
                api.port()
            ),
        );
        plane.wait_until_ready();
        plane.authorize_readers();
        plane.launch(
            "kube-controller-manager",
            &format!(
                "--kubeconfig admin.json --secure-port 0 --leader-elect=false
                 --service-account-private-key-file accounts.key --root-ca-file ca.crt
                 --horizontal-pod-autoscaler-sync-period 1s --controllers {controllers}"
            ),
        );
        plane
    }

    pub(crate) fn admin(&self) -> User {
        self.user("admin".to_owned())
    }

    /// A user who may get and list everything, and whose requests are nobody else's.
    pub(crate) fn new_reader(&self) -> User {
        self.new_user("reader")
    }

    /// A user who may do nothing until given a role.
    pub(crate) fn new_guest(&self) -> User {
        self.new_user("guest")
    }

    pub(crate) fn kubeconfig(&self, user: &User, namespace: &str) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": {
                "server": format!("https://{}", self.address),
                "certificate-authority-data": BASE64_STANDARD.encode(self.authority.pem()),
            }}],
            "users": [{"name": "test", "user": {"token": user.token}}],
            "contexts": [{"name": "test", "context": {
                "cluster": "test", "user": "test", "namespace": namespace,
            }}],
        })
    }

    pub(crate) fn request(&self, user: &User, method: &str, path: &str) -> RequestBuilder {
        let url = format!("https://{}{path}", self.address);
        self.client
            .request(method.parse().unwrap(), url)
            .bearer_auth(&user.token)
    }

    pub(crate) fn get(&self, path: &str) -> Reply {
        http::send(self.request(&self.admin(), "GET", path)).unwrap()
    }

    /// Writes as the administrator. A `PATCH` is a JSON patch.
    pub(crate) fn write(&self, method: &str, path: &str, body: &Value) {
        let content_type = match method {
            "PATCH" => "application/json-patch+json",
            _ => "application/json",
        };
        let request = self.request(&self.admin(), method, path);
        let request = request
            .header("content-type", content_type)
            .body(body.to_string());
        let reply = http::send(request).unwrap();
        assert!(reply.status < 300, "{method} {path}: {}", reply.json());
    }

    pub(crate) fn requests_by(&self, user: &User) -> Vec<Audited> {
        let log = fs::read_to_string(self.folder.join("audit.log")).unwrap_or_default();
        let name = format!(r#""username":"{}""#, user.name);
        let lines = log.lines().filter(|line| line.contains(&name));
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn user(&self, name: String) -> User {
        User {
            token: format!("{}-{name}", self.token_prefix),
            name,
        }
    }

    fn new_user(&self, role: &str) -> User {
        let number = self.users_taken.fetch_add(1, Ordering::Relaxed);
        assert!(number < USERS, "raise USERS");
        self.user(format!("{role}-{number}"))
    }

    fn write_settings(&self) {
        let row = |name: String, group: &str| {
            let User { name, token } = self.user(name);
            format!("{token},{name},{name},{group}\n")
        };
        let mut tokens = row("admin".to_owned(), "system:masters");
        for number in 0..USERS {
            tokens += &row(format!("reader-{number}"), READERS);
            tokens += &row(format!("guest-{number}"), "guests");
        }
        // Logged on receipt, so a request is in the log before its client can exit.
        let policy = json!({
            "apiVersion": "audit.k8s.io/v1",
            "kind": "Policy",
            "omitStages": ["ResponseStarted", "ResponseComplete"],
            "rules": [{"level": "Metadata", "userGroups": [READERS, "guests"]}],
        });
        let server = self.authority.server();
        let accounts = rcgen::KeyPair::generate().unwrap();
        for (name, text) in [
            ("tokens.csv", tokens),
            ("audit-policy.json", policy.to_string()),
            ("ca.crt", self.authority.pem()),
            ("server.crt", server.certificate),
            ("server.key", server.key),
            ("accounts.key", accounts.serialize_pem()),
            ("accounts.pub", accounts.public_key_pem()),
            (
                "admin.json",
                self.kubeconfig(&self.admin(), "default").to_string(),
            ),
        ] {
            fs::write(self.folder.join(name), text).unwrap();
        }
    }

    fn launch(&mut self, name: &str, arguments: &str) {
        self.daemons
            .insert(0, Daemon::start(name, arguments, &self.folder));
    }

    fn wait_until_ready(&self) {
        let deadline = Instant::now() + Duration::from_secs(120);
        let ask = || http::send(self.request(&self.admin(), "GET", "/readyz"));
        while !ask().is_ok_and(|reply| reply.status == 200) {
            let log = |name| fs::read_to_string(self.folder.join(name)).unwrap();
            assert!(
                Instant::now() < deadline,
                "the API server did not start:\n{}\n{}",
                log("etcd.log"),
                log("kube-apiserver.log")
            );
            thread::sleep(Duration::from_millis(100));
        }
    }

    fn authorize_readers(&self) {
        let rbac = "/apis/rbac.authorization.k8s.io/v1";
        let role = json!({
            "metadata": {"name": READERS},
            "rules": [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}],
        });
        let binding = json!({
            "metadata": {"name": READERS},
            "roleRef": {"kind": "ClusterRole", "name": READERS},
            "subjects": [{"kind": "Group", "name": READERS}],
        });
        self.write("POST", &format!("{rbac}/clusterroles"), &role);
        self.write("POST", &format!("{rbac}/clusterrolebindings"), &binding);
    }
}

/// Ports below the ephemeral range, which no other test's connection can take before they are used.
fn free_addresses() -> [SocketAddr; 3] {
    let bind = || TcpListener::bind(("127.0.0.1", fastrand::u16(20_000..32_000))).ok();
    let held: [TcpListener; 3] = std::array::from_fn(|_| (0..100).find_map(|_| bind()).unwrap());
    held.map(|listener| listener.local_addr().unwrap())
}
