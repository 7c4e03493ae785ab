//! The table of forms.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{PROXY_PASSWORD, Scene, TOKEN, base64, certificates};
use crate::support::pki::{Authority, Identity};

/// A name, and how the form departs from a plain kubeconfig with a token.
pub(super) type Form = (&'static str, fn(&mut Scene));

#[rustfmt::skip]
pub(super) const ACCEPTED: &[Form] = &[
    ("plain", |_| {}),
    ("an empty namespace", |it| it.context()["namespace"] = json!("")),
    ("an empty tls-server-name", |it| it.cluster()["tls-server-name"] = json!("")),
    ("an empty proxy-url", |it| it.cluster()["proxy-url"] = json!("")),
    ("an empty certificate-authority", |it| it.cluster()["certificate-authority"] = json!("")),
    ("an empty as", |it| it.user()["as"] = json!("")),
    ("an empty tokenFile", |it| it.user()["tokenFile"] = json!("")),
    ("an empty username", |it| it.add_to_user(json!({"username": "", "password": ""}))),
    ("an empty client certificate", |it| {
        it.add_to_user(json!({"client-certificate-data": "", "client-key-data": ""}));
    }),
    ("an empty token beside exec", |it| {
        it.use_plugin(json!({"token": "from-the-plugin"}));
        it.user()["token"] = json!("");
    }),
    ("a token beside exec", |it| {
        it.use_plugin(json!({"token": "from-the-plugin"}));
        it.user()["token"] = json!(TOKEN);
    }),
    ("a client certificate beside exec", |it| {
        it.use_plugin(json!({"token": "from-the-plugin"}));
        it.use_certificate(&Authority::new().client("ana", "readers"));
    }),
    ("a plugin that gives a certificate", |it| {
        let Identity { certificate, key } = Authority::new().client("ana", "readers");
        it.use_plugin(json!({"clientCertificateData": certificate, "clientKeyData": key}));
    }),
    ("a plugin that gives an X.509 v1 certificate and a token", |it| {
        let Identity { certificate, key } = certificates::version_1();
        it.use_plugin(json!({
            "clientCertificateData": certificate, "clientKeyData": key, "token": TOKEN,
        }));
    }),
    ("a plugin that answers in YAML", |it| {
        it.use_plugin(json!({}));
        let head = "apiVersion: client.authentication.k8s.io/v1\nkind: ExecCredential";
        it.workspace.write("answer", format!("{head}\nstatus:\n  token: {TOKEN}\n"));
    }),
    ("a plugin that is told of the cluster", |it| {
        it.use_plugin(json!({"token": TOKEN}));
        it.user()["exec"]["provideClusterInfo"] = json!(true);
        let script = r#"echo "$KUBERNETES_EXEC_INFO" | grep -q '"server":"https' && cat answer"#;
        it.workspace.write_script("../login", script);
    }),
    ("a username beside exec", |it| {
        it.use_plugin(json!({"token": "from-the-plugin"}));
        it.add_to_user(json!({"username": "ana", "password": TOKEN}));
    }),
    ("a plugin with settings that are left blank", |it| {
        it.use_plugin(json!({"token": "from-the-plugin"}));
        it.user()["exec"]["args"] = json!(null);
        it.user()["exec"]["env"] = json!([{"name": "PROFILE", "value": null}]);
    }),
    ("another user whose provider has no settings", |it| {
        let provider = json!({"auth-provider": {"name": "gcp", "config": null}});
        it.add_entry("users", json!({"name": "old", "user": provider}));
    }),
    ("other contexts with no cluster or no name", |it| {
        it.add_entry("contexts", json!({"name": "old", "context": {"namespace": "shop"}}));
        it.add_entry("contexts", json!({"context": {"cluster": "a"}}));
    }),
    ("a token beside a tokenFile", |it| {
        it.workspace.write("../token", "from-the-file\n");
        it.user()["tokenFile"] = json!("token");
    }),
    ("a username and a password", |it| {
        *it.user() = json!({"username": "ana", "password": TOKEN});
    }),
    ("impersonation", |it| it.add_to_user(json!({"as": "ana", "as-groups": ["a", "b"]}))),
    ("an X.509 v1 client certificate", |it| it.use_certificate(&certificates::version_1())),
    ("base64 wrapped over lines", |it| {
        it.use_certificate(&Authority::new().client("ana", "readers"));
        wrap(&mut it.cluster()["certificate-authority-data"]);
        wrap(&mut it.user()["client-certificate-data"]);
        wrap(&mut it.user()["client-key-data"]);
    }),
    ("an authority in a file beside the kubeconfig", |it| {
        let data = it.cluster()["certificate-authority-data"].take();
        let pem = BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap();
        it.workspace.write_bytes("../ca.crt", &pem);
        it.cluster()["certificate-authority"] = json!("ca.crt");
    }),
    ("the server's own certificate as the authority", |it| {
        it.serve_and_pin(&Authority::new().server());
    }),
    ("a self-signed server", |it| it.serve_and_pin(&certificates::self_signed("127.0.0.1", 2999))),
    ("insecure-skip-tls-verify", |it| {
        it.cluster()["certificate-authority-data"] = json!("");
        it.cluster()["insecure-skip-tls-verify"] = json!(true);
    }),
    ("a server with a path", |it| {
        it.cluster()["server"] = json!(format!("https://{}/k8s/c-1/", it.server.address()));
    }),
    ("an empty current-context in an earlier file", |it| {
        it.workspace.write("../first", "apiVersion: v1\nkind: Config\ncurrent-context: \"\"\n");
        let files = ["../first", "../kubeconfig"].map(|name| it.workspace.path(name));
        it.workspace.set_env("KUBECONFIG", std::env::join_paths(files).unwrap());
    }),
    ("HTTPS_PROXY with a cluster on loopback", |it| it.set_proxy("HTTPS_PROXY", "http://")),
    ("HTTPS_PROXY", |it| it.be_remote_with_no_proxy("")),
    ("https_proxy with no scheme", |it| {
        it.be_remote();
        it.set_proxy("https_proxy", "");
    }),
    ("a proxy with a password", |it| {
        it.be_remote();
        it.set_proxy("HTTPS_PROXY", &format!("http://ana:{PROXY_PASSWORD}%40@"));
    }),
    ("a SOCKS proxy with a password", |it| {
        let url = format!("socks5://ana:{PROXY_PASSWORD}@{}", it.proxy.address);
        it.cluster()["proxy-url"] = json!(url);
    }),
    ("NO_PROXY with a trailing comma", |it| it.be_remote_with_no_proxy("a.example, 0.0.0.0,")),
    ("NO_PROXY with a range", |it| it.be_remote_with_no_proxy("0.0.0.0/8")),
    ("NO_PROXY with a star", |it| it.be_remote_with_no_proxy("*")),
    ("NO_PROXY with another port", |it| it.be_remote_with_no_proxy("0.0.0.0:1")),
    ("NO_PROXY with the port", |it| {
        it.be_remote_with_no_proxy(&format!("0.0.0.0:{}", it.server.address().port()));
    }),
    ("NO_PROXY beside proxy-url", |it| {
        it.cluster()["proxy-url"] = json!(format!("http://{}", it.proxy.address));
        it.workspace.set_env("NO_PROXY", "127.0.0.1");
    }),
];

/// Each with words that driftsift's message must have.
#[rustfmt::skip]
pub(super) const REFUSED: &[(Form, &str)] = &[
    (
        ("a server with no scheme", |it| it.cluster()["server"] = json!(it.server.address())),
        "must start with https://",
    ),
    (("a token with a line break", |it| it.user()["token"] = json!("a\nb")), "line break"),
    (("a plugin that gives nothing", |it| it.use_plugin(json!({}))), "no valid credential"),
    (
        ("a plugin whose token has a line break", |it| {
            it.use_plugin(json!({"token": format!("{TOKEN}\n")}));
        }),
        "no valid credential",
    ),
    (("no server", |it| it.cluster()["server"] = json!("")), "has no server"),
    (("a missing cluster", |it| it.context()["cluster"] = json!("gone")), "no cluster named gone"),
    (
        ("broken base64", |it| it.cluster()["certificate-authority-data"] = json!("#")),
        "certificate-authority-data is not base64",
    ),
    (
        ("a proxy of an unknown kind", |it| {
            it.cluster()["proxy-url"] = json!(format!("ftp://a:{PROXY_PASSWORD}@127.0.0.1:1"));
        }),
        "proxy-url must be",
    ),
    (
        ("a certificate with no key", |it| {
            it.use_certificate(&certificates::version_1());
            it.user()["client-key-data"] = json!("");
        }),
        "needs both",
    ),
    (
        ("a certificate with another's key", |it| {
            let [one, other] = ["a", "b"].map(|name| Authority::new().client(name, "readers"));
            it.use_certificate(&Identity { key: other.key, ..one });
        }),
        "does not belong",
    ),
    (
        ("a key of an unknown kind", |it| {
            let key = certificates::pem("PRIVATE KEY", TOKEN.as_bytes());
            it.use_certificate(&Identity { key, ..certificates::version_1() });
        }),
        "P-256",
    ),
    (
        ("a self-signed server that has expired", |it| {
            it.serve_and_pin(&certificates::self_signed("127.0.0.1", 2000));
        }),
        "expired",
    ),
    (
        ("a self-signed server of another name", |it| {
            it.serve_and_pin(&certificates::self_signed("other.example", 2999));
        }),
        "not valid for name",
    ),
    (
        ("another self-signed server than the one that is trusted", |it| {
            it.serve_and_pin(&certificates::self_signed("127.0.0.1", 2999));
            let other = certificates::self_signed("127.0.0.1", 2999).certificate;
            it.cluster()["certificate-authority-data"] = base64(&other);
        }),
        "invalid peer certificate",
    ),
];

fn wrap(data: &mut Value) {
    let lines = data.as_str().unwrap().as_bytes().chunks(76);
    *data = json!(String::from_iter(
        lines.map(|line| format!("{}\r\n", str::from_utf8(line).unwrap()))
    ));
}
