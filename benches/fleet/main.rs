//! Times driftsift on a fleet in a real control plane, beside the least that the work could take,
//! and checks each answer.
//!
//! ```sh
//! cargo bench --bench fleet
//! cargo bench --bench fleet -- --releases 20 --kubectl-diff
//! cargo bench --bench fleet -- --growth-only
//! ```

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "it prints a table, and a panic is how it fails"
)]

mod big_chart;
mod deployers;
mod fleet;
mod growth;
mod measure;
mod pulls;
#[path = "../../tests/integration/support/mod.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Parser;

use crate::fleet::{Fleet, LISTS, OBJECTS_PER_RELEASE};
use crate::measure::{Cost, OUTPUT, STOPWATCH, measure, stopwatch};
use crate::support::control_plane::ControlPlane;
use crate::support::http::Listener;
use crate::support::relay::relay;
use crate::support::report::Report;
use crate::support::sandbox::Sandbox;
use crate::support::workspace::{BINARY, Workspace};

#[derive(Parser)]
struct Options {
    /// How many releases of 50 objects to deploy.
    #[arg(long, default_value = "200")]
    releases: NonZeroUsize,
    /// How often to run each command.
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
    /// The round trip to add for the second table, in milliseconds.
    #[arg(long, default_value_t = 50)]
    latency: u64,
    /// Also run `kubectl diff`, once, which takes many minutes on the default fleet.
    #[arg(long)]
    kubectl_diff: bool,
    /// Measure only how the cost grows, which needs no control plane.
    #[arg(long)]
    growth_only: bool,
    /// `cargo bench` passes this, and `cargo test --all-targets` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == STOPWATCH) {
        stopwatch(&arguments[2..]);
    }
    let options = Options::parse();
    if !options.bench {
        return;
    }

    measure_growth(options.runs.get());
    if options.growth_only {
        return;
    }

    eprintln!("Deploying {} releases…", options.releases);
    // The other controllers would compete for the processor.
    let plane = ControlPlane::start("namespace");
    let fleet = Fleet::deploy(Sandbox::in_plane(&plane), options.releases.get());
    let race = Race {
        fleet,
        runs: options.runs.get(),
    };
    race.describe();

    heading("On loopback");
    let (floor, renders) = race.against_cluster(plane.address);
    race.against_pull_request(renders);
    if options.kubectl_diff {
        // It sends dry-run writes, so it needs the administrator's rights.
        let command = "env KUBECONFIG=../admin kubectl diff -f manifests";
        row(
            "`kubectl diff`",
            measure(&race.fleet.sandbox, command, 1, 1),
            Some(floor),
            None,
        );
    }

    heading(&format!(
        "With {} ms added to each round trip",
        options.latency
    ));
    let (server, latency) = (plane.address, Duration::from_millis(options.latency));
    let far = Listener::start(move |client| relay(&client, server, latency));
    race.against_cluster(far.address);

    heading("From a dump");
    race.against_dumps();

    race.fleet.hand_to_argo_cd();
    heading("Under Argo CD, on loopback");
    race.against_applications(plane.address);
    heading(&format!("Under Argo CD, with {} ms added", options.latency));
    race.against_applications(far.address);

    heading("One large chart");
    measure_big_chart(&Sandbox::in_plane(&plane), options.runs.get());
}

fn measure_big_chart(sandbox: &Sandbox, runs: usize) {
    big_chart::install(sandbox);
    let floor = measure(sandbox, big_chart::RENDER, 0, runs);
    row("floor: one render against the cluster", floor, None, None);
    let check = format!(
        "{BINARY:?} check {} --fail-on drift,change,unknown,unchecked",
        big_chart::SOURCE
    );
    row(
        "`driftsift check --spec`",
        measure(sandbox, &check, 0, runs),
        Some(floor),
        None,
    );
}

fn measure_growth(runs: usize) {
    println!("### Growth\n");
    println!("| axis | usual size | time | at ten times that | × | peak memory |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    let workspace = Workspace::new();
    let command = format!(
        "{BINARY:?} check {} --fail-on never --format json",
        growth::ARGUMENTS
    );
    for axis in growth::AXES {
        let [usual, large] = [axis.usual, axis.usual * 10].map(|size| {
            let sample = (axis.make)(size);
            sample.write(&workspace);
            let cost = measure(&workspace, &command, 0, runs);
            let report: Report = serde_json::from_str(&workspace.read(OUTPUT)).unwrap();
            let answer = (report.findings.len(), report.unchecked.len());
            assert_eq!(answer, (sample.findings, 0), "{}", axis.name);
            cost
        });
        growth_row(axis.name, axis.usual, [usual, large]);
    }
    for repository in pulls::REPOSITORIES {
        let command = format!(
            "{BINARY:?} check {} --base-ref main --offline --fail-on never --format json",
            repository.source
        );
        let costs = [repository.usual, repository.usual * 10].map(|releases| {
            let workspace = Workspace::new().with_tools();
            (repository.make)(&workspace, releases);
            let cost = measure(&workspace, &command, 0, runs);
            let report = serde_json::from_str(&workspace.read(OUTPUT)).unwrap();
            pulls::assert_one_release_changes(&report);
            cost
        });
        growth_row(repository.name, repository.usual, costs);
    }
    println!();
}

fn growth_row(name: &str, size: usize, [usual, large]: [Cost; 2]) {
    println!(
        "| {name} | {size} | {:.2} s | {:.2} s | {:.1} | {:.0} MB |",
        usual.seconds,
        large.seconds,
        large.seconds / usual.seconds,
        large.megabytes,
    );
}

struct Race<'a> {
    fleet: Fleet<'a>,
    runs: usize,
}

impl Race<'_> {
    fn describe(&self) {
        let Fleet { sandbox, releases } = &self.fleet;
        let megabytes = |name| sandbox.path(name).metadata().unwrap().len() / 1_000_000;
        println!(
            "{releases} releases, {} objects, {} of them drifted; \
             a Pulumi export of {} MB, and a Terraform state of {} MB.\n\
             {} cores, {} build. The median time and highest memory of {} runs.",
            releases * OBJECTS_PER_RELEASE,
            self.fleet.drifted().len(),
            megabytes("pulumi.json"),
            megabytes("terraform-objects.json"),
            std::thread::available_parallelism().unwrap(),
            if cfg!(debug_assertions) {
                "debug"
            } else {
                "release"
            },
            self.runs,
        );
    }

    /// Gives the two floors: the download, and the bare renders.
    fn against_cluster(&self, server: SocketAddr) -> (Cost, Cost) {
        let (floor, drifted) = (self.connect(server), self.fleet.drifted());
        for source in [
            "--manifests manifests",
            "--all-releases",
            "--stack pulumi.json",
            "--stack terraform-objects.json",
            "--stack terraform-releases.json",
        ] {
            self.driftsift(source, self.fleet.releases, &drifted, Some(floor));
        }

        let render = "sh -c 'ls manifests | xargs -P 4 -I {} helm template {} chart'";
        let renders = self.reference("floor: `helm template`, four at a time", render);
        self.driftsift(
            "--spec releases.yaml",
            self.fleet.releases,
            &drifted,
            Some(renders),
        );

        let get = "kubectl get -f manifests/app0.yaml -o json";
        let get = self.reference("floor: `kubectl get -f` of one release", get);
        self.driftsift("--release fleet-0/app0", 1, &drifted[..1], Some(get));
        (floor, renders)
    }

    /// The files are left as they were.
    fn against_pull_request(&self, floor: Cost) {
        const SOURCE: &str = "--spec releases.yaml --base-ref main";
        let sandbox = &self.fleet.sandbox;
        pulls::change_spec(sandbox);
        let (cost, requests) = self.measure(&format!("{BINARY:?} check {SOURCE} --format json"), 1);
        pulls::assert_one_release_changes(&serde_json::from_str(&sandbox.read(OUTPUT)).unwrap());
        let name = format!("`driftsift check {SOURCE}`, one release changed");
        row(&name, cost, Some(floor), Some(requests));
        sandbox.sh("git checkout -q releases.yaml && rm -rf .git");
    }

    fn against_applications(&self, server: SocketAddr) {
        let (floor, drifted) = (self.connect(server), self.fleet.drifted());
        self.driftsift("--argocd", self.fleet.releases, &drifted, Some(floor));
    }

    /// Points the kubeconfig at the server, and measures the floor there.
    fn connect(&self, server: SocketAddr) -> Cost {
        self.fleet.sandbox.edit_kubeconfig(|config| {
            config["clusters"][0]["cluster"]["server"] = format!("https://{server}").into();
        });
        self.reference("floor: `curl` lists the five kinds", &self.download(server))
    }

    fn against_dumps(&self) {
        let mut smaller = None;
        for copies in [1, 10] {
            let releases = self.fleet.releases * copies;
            let folder = format!("{}-objects", releases * OBJECTS_PER_RELEASE);
            self.fleet.write_dump(&folder, copies);
            let source = format!("--manifests {folder}/manifests --live {folder}/live.json");
            let drifted = vec![self.fleet.drifted(); copies].concat();
            smaller = Some(self.driftsift(&source, releases, &drifted, smaller));
        }
    }

    /// The API server hands over the fleet's objects, and nobody parses them.
    fn download(&self, server: SocketAddr) -> String {
        let Sandbox { plane, user, .. } = &self.fleet.sandbox;
        let lists = LISTS.map(|(_, _, path)| format!("-o /dev/null https://{server}{path}"));
        format!(
            "curl --fail --no-progress-meter --parallel --cacert {:?} --oauth2-bearer {} {}",
            plane.folder.join("ca.crt"),
            user.token,
            lists.join(" ")
        )
    }

    fn reference(&self, name: &str, command: &str) -> Cost {
        let (cost, requests) = self.measure(command, 0);
        row(name, cost, None, Some(requests));
        cost
    }

    fn driftsift(
        &self,
        source: &str,
        releases: usize,
        drifted: &[String],
        floor: Option<Cost>,
    ) -> Cost {
        let (cost, requests) = self.measure(&format!("{BINARY:?} check {source} --format json"), 1);
        let report: Report = serde_json::from_str(&self.fleet.sandbox.read(OUTPUT)).unwrap();
        let mut found: Vec<_> = report.findings.iter().map(|f| &f.resource.name).collect();
        let mut expected: Vec<_> = drifted.iter().collect();
        found.sort();
        expected.sort();
        assert!(
            found == expected && report.unchecked.is_empty(),
            "{source} is wrong:\n{report}"
        );
        assert_eq!(
            report.scope["objects"],
            releases * OBJECTS_PER_RELEASE,
            "{source}"
        );
        row(
            &format!("`driftsift check {source}`"),
            cost,
            floor,
            Some(requests),
        );
        cost
    }

    /// The cost, and the requests of an average run.
    fn measure(&self, command: &str, code: i32) -> (Cost, usize) {
        let sandbox = &self.fleet.sandbox;
        let before = sandbox.requests().len();
        let cost = measure(sandbox, command, code, self.runs);
        (cost, (sandbox.requests().len() - before) / self.runs)
    }
}

fn heading(title: &str) {
    println!("\n### {title}\n");
    println!("| work | time | × floor | peak memory | requests |");
    println!("| --- | ---: | ---: | ---: | ---: |");
}

fn row(name: &str, cost: Cost, floor: Option<Cost>, requests: Option<usize>) {
    let ratio = floor.map(|floor| format!("{:.1}", cost.seconds / floor.seconds));
    println!(
        "| {name} | {:.2} s | {} | {:.0} MB | {} |",
        cost.seconds,
        ratio.unwrap_or_default(),
        cost.megabytes,
        requests.map(|count| count.to_string()).unwrap_or_default(),
    );
}
