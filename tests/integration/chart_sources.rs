//! Charts from HTTP repositories and OCI registries, both on loopback.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::download::sha256;
use crate::support::http::{ClosedPort, Listener, Reply, Server};
use crate::support::pki::Authority;
use crate::support::proxy::read_request;
use crate::support::report::{Expected, Report, change};
use crate::support::run::{reveals, url_encoded};
use crate::support::samples::{HELMS, SPEC, installed_release, write_chart, write_spec};
use crate::support::sandbox::Sandbox;

pub(crate) const PASSWORD: &str = "maple/lantern+26";
/// The first is installed. Each chart's `edition` is its version, except for that one's.
const VERSIONS: [&str; 4] = ["1.0.0", "1.2.0", "1.3.0-rc.1", "2.0.0"];

/// Serves `../repo`, with the versions in it, as a repository at `/` and as `oci://HOST/charts/shop`.
pub(crate) fn publish(sandbox: &Sandbox, password: Option<&str>) -> Server {
    for version in VERSIONS {
        let edition = if version == VERSIONS[0] {
            "first"
        } else {
            version
        };
        write_chart(sandbox, &format!("../sources/{version}"), version, edition);
    }
    sandbox.sh("helm package ../sources/* --destination ../repo; helm repo index ../repo");

    let folder = sandbox.path("../repo");
    let login = password
        .map(|password| format!("Basic {}", BASE64_STANDARD.encode(format!("ci:{password}"))));
    Server::start(move |request| {
        let header = |name| {
            let found = request.headers().iter().find(|it| it.field.equiv(name));
            found.map(|it| it.value.as_str())
        };
        let (path, given) = (
            request.url().split('?').next().unwrap(),
            header("authorization"),
        );
        let refusal = Reply::new(401, "text/plain", "sign in");
        match &login {
            Some(login) if given != Some(login) => refusal,
            None if path == "/token" => Reply::new(200, "application/json", r#"{"token": "any"}"#),
            // As the large registries do, even for what is public.
            None if path.starts_with("/v2/") && given != Some("Bearer any") => {
                let realm = format!("http://{}/token", header("host").unwrap());
                let challenge = format!(r#"Bearer realm="{realm}",service="tests""#);
                refusal.with_header("WWW-Authenticate", challenge)
            }
            _ => (served_from(&folder).remove(path)).unwrap_or(Reply::new(
                404,
                "text/plain",
                "not found",
            )),
        }
    })
}

fn served_from(folder: &Path) -> BTreeMap<String, Reply> {
    let read = |entry: io::Result<std::fs::DirEntry>| {
        let name = entry.unwrap().file_name().into_string().unwrap();
        (name.clone(), std::fs::read(folder.join(name)).unwrap())
    };
    let files = BTreeMap::from_iter(std::fs::read_dir(folder).unwrap().map(read));
    let mut replies = registry(&files);
    for (name, bytes) in files {
        let tag = format!("\"{}\"", sha256(&bytes));
        let reply = Reply::new(200, "application/octet-stream", bytes);
        replies.insert(format!("/{name}"), reply.with_header("ETag", tag));
    }
    replies
}

/// What the OCI distribution API answers for these packaged charts.
fn registry<'a>(files: &'a BTreeMap<String, Vec<u8>>) -> BTreeMap<String, Reply> {
    const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
    let mut replies = BTreeMap::new();
    let mut serve = |path: String, content_type, body: &[u8]| {
        replies.insert(format!("/v2/{path}"), Reply::new(200, content_type, body));
    };
    let packaged = |name: &'a String| name.strip_prefix("shop-")?.strip_suffix(".tgz");
    let versions = Vec::from_iter(files.keys().filter_map(packaged));
    for &version in &versions {
        let mut blob = |media_type, bytes: &[u8]| {
            let digest = format!("sha256:{}", sha256(bytes));
            serve(
                format!("charts/shop/blobs/{digest}"),
                "application/octet-stream",
                bytes,
            );
            json!({"mediaType": media_type, "digest": digest, "size": bytes.len()})
        };
        let config = json!({"apiVersion": "v2", "name": "shop", "version": version}).to_string();
        let chart = &files[&format!("shop-{version}.tgz")];
        let manifest = json!({
            "schemaVersion": 2,
            "config": blob("application/vnd.cncf.helm.config.v1+json", config.as_bytes()),
            "layers": [blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip", chart)],
        })
        .to_string();
        for reference in [
            version.to_owned(),
            format!("sha256:{}", sha256(manifest.as_bytes())),
        ] {
            serve(
                format!("charts/shop/manifests/{reference}"),
                MANIFEST,
                manifest.as_bytes(),
            );
        }
    }
    let tags = json!({"name": "charts/shop", "tags": versions}).to_string();
    serve(
        "charts/shop/tags/list".to_owned(),
        "application/json",
        tags.as_bytes(),
    );
    serve(String::new(), "application/json", b"{}");
    replies
}

/// The inputs that name the chart in the repository, and in the registry.
fn locations(server: &Server, options: &str) -> [String; 2] {
    [
        format!(
            "chart: shop, repositoryOpts: {{repo: '{}', {options}}}",
            server.url()
        ),
        format!(
            "chart: 'oci://{}/charts/shop', repositoryOpts: {{{options}}}",
            server.host
        ),
    ]
}

fn check(sandbox: &Sandbox, inputs: &str) -> Report {
    println!("{inputs}");
    write_spec(sandbox, inputs);
    sandbox.check(SPEC).report()
}

fn upgrade() -> [Expected; 2] {
    [
        change("Release/shop", "version"),
        change("ConfigMap/shop", "edition"),
    ]
}

#[track_caller]
fn assert_upgrades_to(report: &Report, version: &str) {
    assert_eq!(
        report.assert_only(&upgrade()).find(&upgrade()[1]).after,
        version
    );
}

#[test]
fn an_exact_version_is_fetched() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        let server = publish(&sandbox, None);
        for chart in locations(&server, "") {
            check(&sandbox, &format!("{chart}, version: 1.0.0")).assert_clean();
            assert_upgrades_to(
                &check(&sandbox, &format!("{chart}, version: 1.2.0")),
                "1.2.0",
            );
        }
    }
}

#[test]
fn an_archive_may_have_any_name() {
    let sandbox = installed_release("helm");
    let server = publish(&sandbox, None);
    sandbox.sh("mv ../repo/shop-1.2.0.tgz ../repo/shop-1.2.0.tar.gz");
    sandbox.replace("../repo/index.yaml", "1.2.0.tgz", "1.2.0.tar.gz");
    let [chart, _] = locations(&server, "");
    let report = check(&sandbox, &format!("{chart}, version: 1.2.0"));
    assert_upgrades_to(&report, "1.2.0");
}

#[test]
fn a_range_resolves_as_it_does_for_helm() {
    let sandbox = installed_release("helm");
    let server = publish(&sandbox, None);
    for chart in locations(&server, "") {
        check(&sandbox, &format!("{chart}, version: ~1.0")).assert_clean();
        assert_upgrades_to(
            &check(&sandbox, &format!("{chart}, version: ^1.0.0")),
            "1.2.0",
        );
        assert_upgrades_to(
            &check(&sandbox, &format!("{chart}, version: ^1.0.0-0")),
            "1.3.0-rc.1",
        );
        assert_upgrades_to(&check(&sandbox, &chart), "2.0.0");
    }
}

#[test]
fn a_change_that_comes_from_an_unpinned_version_says_so() {
    let sandbox = installed_release("helm");
    let server = publish(&sandbox, None);
    let [chart, _] = locations(&server, "");
    let blames_the_pin = |version| {
        let report = check(&sandbox, &format!("{chart}, version: '{version}'"));
        report
            .find(&upgrade()[0])
            .note
            .as_ref()
            .is_some_and(|note| note.contains("pin"))
    };
    assert!(blames_the_pin("^1.0.0") && blames_the_pin(""));
    assert!(!blames_the_pin("1.2.0"));
}

#[test]
fn credentials_are_sent_and_never_shown_or_kept() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        let server = publish(&sandbox, Some(PASSWORD));
        for chart in locations(&server, &format!("username: ci, password: '{PASSWORD}'")) {
            let report = check(&sandbox, &format!("{chart}, version: 1.2.0"));
            assert_upgrades_to(&report, "1.2.0");
            report.outcome.assert_hides(PASSWORD);
        }
        for (name, bytes) in sandbox
            .files("../home")
            .into_iter()
            .chain(sandbox.files("../tmp"))
        {
            let kept = reveals(&String::from_utf8_lossy(&bytes), PASSWORD);
            assert!(!kept, "{name} holds the password");
        }
    }
}

#[test]
fn no_password_is_passed_as_an_argument() {
    for helm in HELMS {
        let mut sandbox = installed_release(helm);
        let server = publish(&sandbox, Some(PASSWORD));
        let (url, host) = (server.url(), &server.host);
        sandbox.sh(&format!(
            "helm repo add saved {url} --username ci --password '{PASSWORD}'
             sed -i '/password:/d' \"$(helm env HELM_REPOSITORY_CONFIG)\""
        ));
        let (spy, log) = (sandbox.path("../bin/spy"), sandbox.path("../arguments"));
        sandbox.write_script(
            "../bin/spy",
            &format!(r#"echo "$*" >>{log:?}; exec {helm} "$@""#),
        );
        sandbox.set_env("HELM_BIN", spy);
        let login = format!("repositoryOpts: {{username: ci, password: '{PASSWORD}'}}");
        let in_url = format!("http://ci:{}@{host}", url_encoded(PASSWORD));
        for chart in [
            format!("chart: '{url}/shop-1.2.0.tgz', {login}"),
            format!("chart: saved/shop, {login}"),
            format!("chart: '{in_url}/shop-1.2.0.tgz'"),
            format!("chart: shop, repositoryOpts: {{repo: '{in_url}'}}"),
        ] {
            let report = check(&sandbox, &format!("{chart}, version: 1.2.0"));
            assert_eq!(report.find(&upgrade()[1]).after, "1.2.0");
        }
        let arguments = sandbox.read("../arguments");
        assert!(
            arguments.contains("pull") && !reveals(&arguments, PASSWORD),
            "{arguments}"
        );
    }
}

/// Puts TLS in front of `server`, for clients with a certificate from `authority`.
fn behind_tls(server: &Server, authority: &Authority) -> Listener {
    let (config, host) = (Arc::new(authority.mutual_tls()), server.host.clone());
    Listener::start(move |stream| {
        let connection = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
        let mut client = rustls::StreamOwned::new(connection, stream);
        if let Some((target, _)) = read_request(&mut client) {
            let mut server = TcpStream::connect(&host).unwrap();
            write!(server, "GET {target} HTTP/1.0\r\n\r\n").unwrap();
            io::copy(&mut server, &mut client).unwrap();
        }
    })
}

#[test]
fn a_private_authority_and_a_client_certificate_are_used() {
    let (sandbox, authority) = (installed_release("helm"), Authority::new());
    let server = publish(&sandbox, None);
    let (front, client) = (
        behind_tls(&server, &authority),
        authority.client("ci", "builders"),
    );
    sandbox.write("ca.crt", authority.pem());
    sandbox.write("ci.crt", client.certificate);
    sandbox.write("ci.key", client.key);
    let with = |options| {
        let repository = format!("{{repo: 'https://{}', {options}}}", front.address);
        check(
            &sandbox,
            &format!("chart: shop, version: 1.2.0, repositoryOpts: {repository}"),
        )
    };
    assert_upgrades_to(
        &with("caFile: ca.crt, certFile: ci.crt, keyFile: ci.key"),
        "1.2.0",
    );
    with("certFile: ci.crt, keyFile: ci.key").assert_unchecked("certificate");
}

#[test]
fn a_chart_that_cannot_be_had_is_unchecked() {
    let sandbox = installed_release("helm");
    let (server, port) = (publish(&sandbox, Some(PASSWORD)), ClosedPort::new());
    let [wrong_login, _] = locations(&server, "username: ci, password: quartz-meadow-90");
    let [right_login, _] = locations(&server, &format!("username: ci, password: '{PASSWORD}'"));
    let down = format!(
        "chart: shop, repositoryOpts: {{repo: 'http://ci:quartz-meadow-90@{}'}}",
        port.address
    );
    for (chart, cause) in [
        (wrong_login, "401"),
        (right_login, "9.9.9"),
        (down, "refused"),
    ] {
        let report = check(&sandbox, &format!("{chart}, version: 9.9.9"));
        report.assert_unchecked(cause).assert_exit(3);
        report
            .outcome
            .assert_hides("quartz-meadow-90")
            .assert_hides(PASSWORD);
    }
}

#[test]
fn a_repository_that_the_user_added_to_helm_is_known() {
    let sandbox = installed_release("helm");
    let server = publish(&sandbox, None);
    sandbox.sh(&format!("helm repo add ours {}", server.url()));
    assert_upgrades_to(
        &check(&sandbox, "chart: ours/shop, version: 1.2.0"),
        "1.2.0",
    );
}

#[test]
fn dependencies_are_fetched_without_touching_the_chart_folder() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        let server = publish(&sandbox, None);
        write_chart(&sandbox, "common", "1.0.0", "unused");
        sandbox.write(
            "common/Chart.yaml",
            "{apiVersion: v2, name: common, version: 1.0.0}",
        );
        sandbox.write(
            "common/templates/settings.yaml",
            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: common}}",
        );
        let metadata = json!({"apiVersion": "v2", "name": "parent", "version": "1.0.0", "dependencies": [
            {"name": "shop", "version": "1.2.0", "repository": server.url()},
            {"name": "common", "version": "1.0.0", "repository": "file://../common"},
        ]});
        sandbox.write("parent/Chart.yaml", metadata);
        write_spec(&sandbox, "chart: ./parent, dependencyUpdate: true");
        let before = sandbox.files("");

        let report = sandbox.check(SPEC).report();

        assert!(report.unchecked.is_empty(), "{report}");
        assert_eq!(
            report.find(&change("ConfigMap/shop", "edition")).after,
            "1.2.0"
        );
        report.find(&change("ServiceAccount/common", ""));
        assert!(
            sandbox.files("") == before,
            "files were written: {:?}",
            sandbox.files("").keys()
        );
        assert!(
            sandbox.files("../tmp").is_empty(),
            "temporary files were left behind"
        );
    }
}

#[test]
fn a_lock_holds_each_dependency_whose_range_admits_it() {
    let sandbox = installed_release("helm");
    let server = publish(&sandbox, None);
    let listing = |versions: &[&str]| {
        let entry = |(number, version)| {
            let alias = format!("shop{number}");
            json!({"name": "shop", "alias": alias, "version": version, "repository": server.url()})
        };
        let entries = Vec::from_iter(versions.iter().enumerate().map(entry));
        json!({"apiVersion": "v2", "name": "parent", "version": "1.0.0", "dependencies": entries})
    };
    sandbox.write("parent/Chart.lock", listing(&["1.0.0"]));
    sandbox.write(
        "parent/templates/versions.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {timeout:
          '{{ range .Subcharts }}{{ .Chart.Version }};{{ end }}'} }",
    );
    for (wanted, fetched) in [
        (&["^1.0.0"][..], "1.0.0;"),
        (&["2.0.0"], "2.0.0;"),
        (&["^1.0.0", "2.0.0"], "1.0.0;2.0.0;"),
    ] {
        sandbox.write("parent/Chart.yaml", listing(wanted));
        let report = check(&sandbox, "chart: ./parent");
        assert_eq!(
            report.find(&change("ConfigMap/shop", "timeout")).after,
            fetched
        );
    }
}

#[test]
fn a_dependency_takes_the_login_of_a_saved_repository_unless_the_files_are_untrusted() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        let server = publish(&sandbox, Some(PASSWORD));
        let url = server.url();
        sandbox.sh(&format!(
            "helm repo add team {url}/ --username ci --password {PASSWORD}"
        ));
        let metadata = json!({"apiVersion": "v2", "name": "parent", "version": "1.0.0",
            "dependencies": [{"name": "shop", "version": "1.2.0", "repository": url}]});
        sandbox.write("parent/Chart.yaml", metadata);
        let report = check(&sandbox, "chart: ./parent");
        assert_eq!(
            report.find(&change("ConfigMap/shop", "edition")).after,
            "1.2.0"
        );
        let untrusted = sandbox
            .check(&format!("{SPEC} --untrusted --show-values all"))
            .report();
        untrusted.assert_unchecked("401");
    }
}

#[test]
fn a_local_folder_of_the_charts_name_beats_the_repository_only_for_helm_3() {
    for (helm, edition) in [("helm", "local"), ("helm4", "1.2.0")] {
        let sandbox = installed_release(helm);
        let server = publish(&sandbox, None);
        write_chart(&sandbox, "shop", "1.2.0", "local");
        let [in_repository, _] = locations(&server, "");
        assert_upgrades_to(
            &check(&sandbox, &format!("{in_repository}, version: 1.2.0")),
            edition,
        );
        let url = server.url();
        sandbox.sh(&format!(
            "{helm} upgrade shop shop --repo {url} --version 1.2.0"
        ));
        sandbox.check(SPEC).report().assert_clean();
    }
}

#[test]
fn terraform_passes_credentials_on_to_the_host_of_the_charts_if_it_is_told_to() {
    let sandbox = installed_release("helm");
    let store = publish(&sandbox, Some(PASSWORD));
    sandbox.sh(&format!("helm repo index ../repo --url {}", store.url()));
    let index = sandbox.read("../repo/index.yaml");
    let repository = Server::start(move |_| Reply::new(200, "text/yaml", index.clone()));
    let check = |passes: bool| {
        let release = |version| {
            json!({
                "name": "shop", "namespace": sandbox.namespace, "chart": "shop", "version": version,
                "repository": repository.url(), "repository_username": "ci",
                "repository_password": PASSWORD, "pass_credentials": passes,
                "metadata": {"chart": "shop", "revision": 1, "version": version},
            })
        };
        let plan = json!({"format_version": "1.2", "terraform_version": "1.11.5", "planned_values": {},
            "resource_changes": [{
                "address": "helm_release.shop", "mode": "managed", "type": "helm_release",
                "name": "shop", "provider_name": "registry.opentofu.org/hashicorp/helm",
                "change": {"actions": ["update"], "before": release("1.0.0"), "after": release("1.2.0")},
        }]});
        sandbox.write("plan.json", plan);
        sandbox.check("--preview plan.json").report()
    };
    assert_upgrades_to(&check(true), "1.2.0");
    check(false).assert_unchecked("401");
}

const CACHE: &str = "../home/.cache/driftsift/charts";

#[test]
fn a_chart_and_its_index_are_fetched_once_for_all_that_need_them() {
    let mut sandbox = Sandbox::new();
    let server = publish(&sandbox, Some(PASSWORD));
    let [chart, _] = locations(&server, &format!("username: ci, password: '{PASSWORD}'"));
    let url = server
        .url()
        .replace("://", &format!("://ci:{}@", url_encoded(PASSWORD)));
    let mut spec = "releases:\n".to_owned();
    for (name, version) in [("a", "1.0.0"), ("b", "1.2.0"), ("c", "1.2.0")] {
        let metadata = json!({"apiVersion": "v2", "name": name, "version": "1.0.0",
            "dependencies": [{"name": "shop", "version": "2.0.0", "repository": url}]});
        sandbox.write(&format!("{name}/Chart.yaml"), metadata);
        spec += &format!("- {{name: {name}, namespace: $NS, {chart}, version: {version}}}\n");
        spec += &format!("- {{name: parent-{name}, namespace: $NS, chart: ./{name}}}\n");
    }
    sandbox.write("releases.yaml", spec);
    sandbox.count_runs("helm");
    let report = sandbox.check(SPEC).report();
    assert!(report.unchecked.is_empty(), "{report}");
    let indexes = sandbox.read("../runs").matches(" repo add ").count();
    assert_eq!((indexes, sandbox.runs_of("pull")), (1, 3));
    assert!(!sandbox.path(CACHE).exists(), "a private chart is kept");
}

#[test]
fn so_is_a_chart_that_is_named_in_several_ways() {
    let mut sandbox = Sandbox::new();
    let server = publish(&sandbox, None);
    let (url, registry) = (server.url(), format!("oci://{}/charts", server.host));
    sandbox.sh(&format!("helm repo add ours {url}"));
    let mut spec = "releases:\n".to_owned();
    for (at, repository) in [&url, &format!("{url}/"), &registry].iter().enumerate() {
        let metadata = json!({"apiVersion": "v2", "name": "parent", "version": "1.0.0",
            "dependencies": [{"name": "shop", "version": "1.2.0", "repository": repository}]});
        sandbox.write(&format!("parent{at}/Chart.yaml"), metadata);
        spec += &format!("- {{name: parent{at}, namespace: $NS, chart: ./parent{at}}}\n");
    }
    for (at, chart) in locations(&server, "").iter().enumerate() {
        spec += &format!("- {{name: shop{at}, namespace: $NS, {chart}, version: 1.2.0}}\n");
    }
    sandbox.write("releases.yaml", spec);
    sandbox.count_runs("helm");
    let report = sandbox.check(SPEC).report();
    assert!(report.unchecked.is_empty(), "{report}");
    assert_eq!((sandbox.runs_of("repo"), sandbox.runs_of("pull")), (1, 2));
}

/// How many pulls it takes to find the upgrade to this edition.
#[track_caller]
fn pulls_for(sandbox: &Sandbox, edition: &str, flags: &str) -> usize {
    sandbox.write("../runs", "");
    assert_upgrades_to(&sandbox.check(&format!("{SPEC} {flags}")).report(), edition);
    sandbox.runs_of("pull")
}

#[test]
fn a_public_chart_is_kept_for_as_long_as_its_origin_has_it() {
    for helm in HELMS {
        let mut sandbox = installed_release(helm);
        let server = publish(&sandbox, None);
        sandbox.sh(&format!("helm repo add ours {}", server.url()));
        sandbox.count_runs(helm);
        let package = |version: &str, edition: &str| {
            write_chart(&sandbox, "../next", version, edition);
            sandbox.sh("helm package ../next --destination ../repo");
        };
        let index = || sandbox.sh("helm repo index ../repo; helm repo update");
        let twice = |edition| ["", ""].map(|flags| pulls_for(&sandbox, edition, flags));
        let [in_repository, in_registry] = locations(&server, "");
        for chart in [in_repository, in_registry, "chart: ours/shop".to_owned()] {
            println!("{helm}: {chart}");
            sandbox.sh(&format!("rm -rf {CACHE} ../repo/shop-1.4.0.tgz"));
            package("1.2.0", "second");
            index();
            for version in ["1.2.0", "^1.0.0"] {
                write_spec(&sandbox, &format!("{chart}, version: {version}"));
                assert_eq!(twice("second"), [1, 0], "{version}");
            }
            package("1.2.0", "replaced");
            assert_eq!(pulls_for(&sandbox, "replaced", ""), 1);
            package("1.4.0", "newer");
            index();
            assert_eq!(twice("newer"), [1, 0]);
        }
    }
}

#[test]
fn the_cache_takes_no_private_chart_and_gives_no_spoilt_one() {
    const UNTRUSTED: &str = "--untrusted --show-values all";
    let mut sandbox = installed_release("helm");
    let (server, private) = (publish(&sandbox, None), publish(&sandbox, Some(PASSWORD)));
    sandbox.count_runs("helm");
    let pulls = |flags| pulls_for(&sandbox, "1.2.0", flags);

    let login = format!("{} --username ci --password {PASSWORD}", private.host);
    sandbox.sh(&format!(
        "helm registry login --plain-http {login}; helm repo add team http://{login}"
    ));
    let [_, in_registry] = locations(&private, "");
    for chart in [&in_registry, "chart: team/shop"] {
        write_spec(&sandbox, &format!("{chart}, version: 1.2.0"));
        assert_eq!(pulls(""), 1);
    }
    let [chart, _] = locations(&server, "");
    write_spec(&sandbox, &format!("{chart}, version: 1.2.0"));
    let from_environment = sandbox.check(SPEC).env("CHARTS", server.url());
    assert_upgrades_to(&from_environment.report(), "1.2.0");
    assert!(!sandbox.path(CACHE).exists());

    sandbox.sh(&format!(
        "mkdir -p {CACHE}; cd {CACHE}; touch -t 200001010000 idle.kept.tgz notes.txt"
    ));
    assert_eq!([UNTRUSTED, "", "", UNTRUSTED].map(pulls), [1, 1, 0, 0]);
    let archive = sandbox.files("../repo").remove("shop-1.2.0.tgz").unwrap();
    let mut kept = sandbox.files(CACHE);
    assert!(kept.remove("notes.txt").is_some());
    assert!(kept.values().eq([&archive]), "{:?}", kept.keys());

    sandbox.sh(&format!("cp ../repo/shop-2.0.0.tgz {CACHE}/*.tgz"));
    assert_eq!(["", ""].map(pulls), [1, 0]);
}
