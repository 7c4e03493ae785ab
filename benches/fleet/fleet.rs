//! Fills a cluster with Helm releases, and writes the same fleet out as manifests and as dumps.

use std::fs::File;
use std::io::{BufWriter, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::pulls;
use crate::support::sandbox::Sandbox;

pub(crate) const OBJECTS_PER_RELEASE: usize = 50;
/// The fleet's kinds, and the paths that list them.
pub(crate) const LISTS: [(&str, &str, &str); 5] = [
    ("apps/v1", "Deployment", "/apis/apps/v1/deployments"),
    ("v1", "Service", "/api/v1/services"),
    ("v1", "ConfigMap", "/api/v1/configmaps"),
    ("v1", "Secret", "/api/v1/secrets"),
    ("v1", "ServiceAccount", "/api/v1/serviceaccounts"),
];
const RELEASES_PER_NAMESPACE: usize = 10;

pub(crate) struct Fleet<'a> {
    pub sandbox: Sandbox<'a>,
    pub releases: usize,
}

impl<'a> Fleet<'a> {
    /// Writes `chart/`, `releases.yaml`, `manifests/` and the states. Then one Deployment in each
    /// namespace is edited by hand.
    pub(crate) fn deploy(sandbox: Sandbox<'a>, releases: usize) -> Self {
        let fleet = Self { sandbox, releases };
        fleet.install();
        fleet.write_states();
        for release in fleet.edited_releases() {
            fleet.sandbox.sh(&format!(
                "kubectl set image --namespace {} deployment/app{release}-3 server=example.com/hotfix",
                namespace(release)
            ));
        }
        fleet
    }

    /// The names of the edited Deployments.
    pub(crate) fn drifted(&self) -> Vec<String> {
        self.edited_releases()
            .map(|release| format!("app{release}-3"))
            .collect()
    }

    /// Writes `copies` of the fleet, each in namespaces of its own, as `FOLDER/manifests/` and
    /// `FOLDER/live.json`.
    pub(crate) fn write_dump(&self, folder: &str, copies: usize) {
        let moved = |text: &str, copy| text.replace("\"fleet-", &format!("\"copy{copy}-"));
        for (name, bytes) in self.sandbox.files("manifests") {
            for copy in 0..copies {
                let text = moved(str::from_utf8(&bytes).unwrap(), copy);
                self.sandbox
                    .write(&format!("{folder}/manifests/{copy}-{name}"), text);
            }
        }
        let mut objects = self.live_objects();
        objects.retain(|object| object["type"] != "helm.sh/release.v1");
        let items: Vec<_> = objects.iter().map(Value::to_string).collect();
        let items = items.join(",\n");
        let mut file = self.create(&format!("{folder}/live.json"));
        for copy in 0..copies {
            let lead = if copy == 0 {
                r#"{"apiVersion": "v1", "items": ["#
            } else {
                ","
            };
            writeln!(file, "{lead}{}", moved(&items, copy)).unwrap();
        }
        writeln!(file, r#"], "kind": "List"}}"#).unwrap();
    }

    fn edited_releases(&self) -> impl Iterator<Item = usize> {
        (0..self.releases).step_by(RELEASES_PER_NAMESPACE)
    }

    fn install(&self) {
        let Self { sandbox, releases } = self;
        pulls::write_chart(sandbox);
        pulls::write_spec(sandbox, *releases);
        sandbox.sh("mkdir manifests");
        for release in (0..*releases).step_by(RELEASES_PER_NAMESPACE) {
            let object = json!({"metadata": {"name": namespace(release)}});
            sandbox.plane.write("POST", "/api/v1/namespaces", &object);
        }
        (0..*releases).into_par_iter().for_each(|release| {
            sandbox.sh(&format!(
                "export HELM_NAMESPACE={}
                 helm install app{release} chart --disable-openapi-validation --qps 500 --burst-limit 1000
                 helm get manifest app{release} >manifests/app{release}.yaml",
                namespace(release)
            ));
        });
    }

    pub(crate) fn live_objects(&self) -> Vec<Value> {
        let mut objects = Vec::new();
        for (api_version, kind, path) in LISTS {
            let mut list = self.sandbox.plane.get(path).json();
            for mut object in list["items"].as_array_mut().unwrap().drain(..) {
                object["apiVersion"] = api_version.into();
                object["kind"] = kind.into();
                objects.push(object);
            }
        }
        objects
    }

    pub(crate) fn create(&self, name: &str) -> BufWriter<File> {
        BufWriter::new(File::create(self.sandbox.path(name)).unwrap())
    }
}

pub(crate) fn namespace(release: usize) -> String {
    format!("fleet-{}", release / RELEASES_PER_NAMESPACE)
}
