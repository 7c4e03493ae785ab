//! From the inputs to the command lines of `check` and `publish`. No shell ever reads them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::options::{CHECK_OPTIONS, bases_of_sources, flags};
use super::runtime::has_kubeconfig;
use super::{Base, Configured, Inputs, Policy};
use crate::source::Checkout;

pub(crate) struct Commands {
    /// None if the reports of other jobs are published in place of a check.
    check: Option<Vec<String>>,
    publish: Vec<String>,
    report: PathBuf,
    /// Settled here and not by `check`, because a check that fails still has a comment to correct.
    target: String,
}

impl Commands {
    /// `report` is where the check is to write. Every input is validated here, before anything
    /// runs.
    pub(crate) fn new(
        inputs: &Inputs,
        policy: &Policy,
        configured: &Configured,
        base: &Base,
        report: PathBuf,
    ) -> Result<Self> {
        let has_reports = inputs.text("reports").is_some();
        ensure!(
            has_reports || inputs.text("expect").is_none(),
            "The input expect goes with reports. A single check is named by target."
        );
        let target = inputs
            .text("target")
            .or(configured.target.as_deref())
            .or(inputs.text("pulumi-stack"))
            .unwrap_or("default");
        let mut check = check_arguments(inputs, policy, configured, target, &report)?;
        check.extend(base.argument());
        // With no base, as at night, everything counts as deployed.
        let has_base = base.argument().is_some() || inputs.text("base-manifests").is_some();
        check.extend(flags(
            "deploys",
            inputs.text("deploys").filter(|_| has_base),
        ));
        let has_only_the_base =
            policy.gets_no_secrets && has_base && lacks_only_a_cluster(inputs, configured);
        let is_offline = inputs.unless_auto("offline", ["true", "false"])?;
        check.extend(
            is_offline
                .unwrap_or(has_only_the_base)
                .then(|| "--offline".to_owned()),
        );
        Ok(Self {
            check: (!has_reports).then_some(check),
            publish: publish_arguments(inputs)?,
            report,
            target: target.to_owned(),
        })
    }

    pub(crate) fn check(&self) -> Option<&[String]> {
        self.check.as_deref()
    }

    /// The check's report, once it has written one.
    pub(crate) fn report(&self) -> Option<&Path> {
        self.report.is_file().then_some(&self.report)
    }

    /// To be asked after the check, since a check that wrote no report is published as missing.
    pub(crate) fn publish(&self) -> Vec<String> {
        let own_report = self.check.as_ref().map(|_| match self.report() {
            Some(report) => report.display().to_string(),
            None => format!("--expect={}", self.target),
        });
        Vec::from_iter(self.publish.iter().cloned().chain(own_report))
    }
}

fn check_arguments(
    inputs: &Inputs,
    policy: &Policy,
    configured: &Configured,
    target: &str,
    report: &Path,
) -> Result<Vec<String>> {
    let mut arguments = vec![
        "check".to_owned(),
        "--format=json".to_owned(),
        format!("--output={}", report.display()),
        format!("--target={target}"),
        format!("--show-values={}", policy.shown_values),
    ];
    for option in CHECK_OPTIONS {
        arguments.extend(option.arguments(inputs)?);
    }
    if policy.previews_stack {
        arguments.push("--pulumi-preview".to_owned());
        if inputs.switch("pulumi-refresh")? == Some(true) {
            arguments.push("--pulumi-refresh".to_owned());
        }
    }
    if let Some(commit) = &policy.trusted_commit {
        arguments.extend(["--untrusted".to_owned(), format!("--trusted-ref={commit}")]);
    }
    if inputs.text("fail-on").is_none() {
        let default = policy.default_fail_on(is_about_deploy(inputs, configured));
        arguments.extend(flags("fail-on", default));
    }
    Ok(arguments)
}

/// Whether the step is meant to look at what is proposed, and not at the cluster alone. That goes
/// by what its author wrote, so a base or a preview that cannot be had opens no gate.
fn is_about_deploy(inputs: &Inputs, configured: &Configured) -> bool {
    let is_on = |name: &str| inputs.text(name).is_some_and(|text| text != "false");
    let names_sources = CHECK_OPTIONS
        .iter()
        .any(|option| option.names_source(inputs));
    let (has_plan, has_manifests, has_argocd) = if names_sources {
        (
            ["deploy-command", "preview", "spec", "helmfile", "rendered"]
                .into_iter()
                .any(is_on),
            is_on("manifests") || is_on("flux"),
            is_on("argocd"),
        )
    } else {
        (
            configured.has_plan,
            configured.has_manifests,
            configured.has_argocd,
        )
    };
    let has_base = inputs.text("base-ref") != Some("none") || is_on("base-manifests");
    let preview = inputs.text("pulumi-preview");
    // With no checkout, Argo CD's records are all that the step can mean.
    let is_rendered = has_manifests || has_argocd && Checkout::around_here().is_some();
    has_plan
        || is_rendered && has_base
        || preview == Some("true")
        || is_on("pulumi-stack") && preview != Some("false")
}

/// Whether the step has no way to a cluster, and could do without one.
fn lacks_only_a_cluster(inputs: &Inputs, configured: &Configured) -> bool {
    let is_on = |name: &str| inputs.text(name).is_some_and(|text| text != "false");
    let can_be_offline = match &bases_of_sources(inputs)[..] {
        [] => configured.can_be_offline,
        bases => !bases.contains(&false),
    };
    can_be_offline
        && !["live", "undeclared", "dry-run", "kubeconfig-output"]
            .into_iter()
            .any(is_on)
        && !has_kubeconfig(inputs)
}

fn publish_arguments(inputs: &Inputs) -> Result<Vec<String>> {
    let destinations = ["auto", "comment", "issue", "none"].map(|word| (word, word));
    let mut arguments = vec!["publish".to_owned()];
    arguments.extend(flags("post", inputs.choice("post", &destinations)?));
    for (input, flag) in [
        ("name", "name"),
        ("author", "author"),
        ("labels", "label"),
        ("expect", "expect"),
    ] {
        arguments.extend(flags(flag, inputs.lines(input)));
    }
    if inputs.switch("review")? == Some(false) {
        arguments.push("--no-review".to_owned());
    }
    if inputs.text("reports").is_some() {
        arguments.push("--".to_owned());
        arguments.extend(inputs.lines("reports").map(str::to_owned));
    }
    Ok(arguments)
}
