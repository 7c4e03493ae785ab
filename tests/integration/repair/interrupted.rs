//! A repair that loses a reply, or is cut off, at a seeded choice of its writes.

use std::sync::Arc;
use std::thread;

use fastrand::Rng;
use serde_json::json;
use tiny_http::{Header, Method, Response, Server};

use crate::support::http::{self, Reply};
use crate::support::run::Outcome;
use crate::support::sandbox::Sandbox;

/// Two objects are patched and one is created, and each is then handed over.
const WRITES: usize = 6;
const EDITS: &str = "
    kubectl patch configmap first -p 'data: {size: edited}'
    kubectl patch configmap second -p 'data: {size: edited, extra: added}'
    kubectl delete configmap third";

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// The write takes effect, and a gateway answers that it timed out.
    LostReply,
    /// The write takes effect, and no later request does, as if the program had been killed.
    CutOff,
}

#[test]
fn under_server_side_apply() {
    let deploy = "kubectl apply --server-side --validate=false -f chart/templates";
    interrupt(1, deploy, "--manifests chart/templates/all.yaml");
}

#[test]
fn under_helm_4() {
    interrupt(2, "helm4 upgrade --install shop ./chart", "--release shop");
}

fn interrupt(seed: u64, deploy: &str, source: &str) {
    let (mut random, sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let deploy = |size: usize| {
        let object = |name| {
            format!(
                "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, \
                 data: {{size: '{size}'}}}}\n"
            )
        };
        let objects = ["first", "second", "third", "untouched"].map(object);
        sandbox.write("chart/templates/all.yaml", objects.join("---\n"));
        sandbox.sh(deploy);
    };
    let chart = "{apiVersion: v2, name: shop, version: 1.0.0}";
    sandbox.write("chart/Chart.yaml", chart);
    deploy(0);
    let mut writes = Vec::from_iter(1..=WRITES);
    random.shuffle(&mut writes);
    for (round, write) in writes.into_iter().enumerate() {
        let fault = [Fault::LostReply, Fault::CutOff][round % 2];
        println!("{fault:?} at write {write}");
        sandbox.sh(EDITS);
        let repair = format!("repair {source} --yes");
        let outcome = through_gateway(&sandbox, &repair, write, fault);
        if let Fault::CutOff = fault {
            outcome.assert_exit(1);
            let is_done = write == WRITES;
            sandbox.check(source).run().assert_exit((!is_done).into());
            sandbox.as_admin(&repair).run().assert_exit(0);
        } else {
            outcome.assert_exit(0);
        }
        sandbox.check(source).report().assert_clean();
        deploy(round + 1);
    }
}

/// Runs driftsift as the administrator, with a fault at the write of this number.
fn through_gateway(
    sandbox: &Sandbox<'static>,
    arguments: &str,
    faulty: usize,
    fault: Fault,
) -> Outcome {
    let (server, plane) = (
        Arc::new(Server::http("127.0.0.1:0").unwrap()),
        sandbox.plane,
    );
    let mut config = sandbox.kubeconfig();
    config["clusters"][0]["cluster"] =
        json!({"server": format!("http://{}", server.server_addr())});
    sandbox.write("../gateway", config);
    let serving = Arc::clone(&server);
    let gateway = thread::spawn(move || {
        let mut writes = 0;
        for mut request in serving.incoming_requests() {
            let mut body = Vec::new();
            request.as_reader().read_to_end(&mut body).unwrap();
            let method = request.method();
            let mut upstream = plane.request(&plane.admin(), method.as_str(), request.url());
            for name in ["accept", "content-type"] {
                if let Some(header) = request.headers().iter().find(|it| it.field.equiv(name)) {
                    upstream = upstream.header(name, header.value.as_str());
                }
            }
            let mut reply = Reply::new(410, "text/plain", "gone");
            if writes < faulty || matches!(fault, Fault::LostReply) {
                reply = http::send(upstream.body(body)).unwrap();
                writes += usize::from(*method != Method::Get);
                if *method != Method::Get && writes == faulty {
                    reply = Reply::new(504, "text/plain", "upstream timed out");
                }
            }
            let kind = Header::from_bytes("content-type", reply.content_type).unwrap();
            let response = Response::from_data(reply.body).with_status_code(reply.status);
            request.respond(response.with_header(kind)).unwrap();
        }
        writes
    });
    let run = sandbox.driftsift(arguments);
    let outcome = run.env("KUBECONFIG", sandbox.path("../gateway")).run();
    server.unblock();
    assert!(gateway.join().unwrap() >= faulty, "no fault\n{outcome}");
    outcome
}
