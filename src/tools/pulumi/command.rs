//! `pulumi up` as a source: the stack's export, and a preview with the same flags.
//!
//! <https://www.pulumi.com/docs/iac/cli/commands/pulumi_up/>

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::deploy::Deploy;
use crate::tools::Selection;
use crate::tools::command::{Aim, Grammar, Invocation};

pub(super) const GRAMMAR: Grammar = Grammar {
    program: "pulumi",
    verbs: &["up", "update"],
    obeyed: "-s/--stack= -C/--cwd= -r/--refresh -f/--skip-preview --ignore-protect -c/--config= \
             --config-file= --config-path -t/--target= --target-dependents --exclude= \
             --exclude-dependents --replace= --target-replace= --run-program --policy-pack= \
             --policy-pack-config= --override-env= --skip-config-validation \
             --skip-plugin-pre-install --disable-integrity-checking",
    harmless: "-y/--yes -m/--message= -p/--parallel= --continue-on-error --strict \
               --secrets-provider= --non-interactive -d/--debug --diff -j/--json --output= --urns \
               --show-config --show-full-output --show-policy-remediations --show-reads \
               --show-replacement-steps --show-sames --show-secrets --suppress-outputs \
               --suppress-permalink --suppress-progress --suppress-stream-logs --color= -e/--emoji \
               -Q/--fully-qualify-stack-names --logflow --logtostderr -v/--verbose= --tracing= \
               --otel-traces= --profiling= --memprofilerate= --neo --neo-task-on-failure --copilot \
               --attach-debugger --event-log= --exec-kind= --exec-agent=",
    refused: &[
        (
            "--expect-no-changes",
            "It fails the deploy on a change to any resource, also outside Kubernetes. Leave it \
             out, and check with --fail-on change.",
        ),
        (
            "--plan=",
            "The deploy fails where the program has left its plan, and no preview shows that. \
             Leave it out to check the program as it is.",
        ),
        (
            "--remote --remote-agent-pool-id= --remote-env= --remote-env-secret= \
             --remote-executor-image= --remote-executor-image-password= \
             --remote-executor-image-username= --remote-git-auth-access-token= \
             --remote-git-auth-password= --remote-git-auth-ssh-private-key= \
             --remote-git-auth-ssh-private-key-path= --remote-git-auth-username= \
             --remote-git-branch= --remote-git-commit= --remote-git-repo-dir= \
             --remote-inherit-settings --remote-pre-run-command= \
             --remote-skip-install-dependencies",
            "A remote deploy runs another checkout. Give the command that would deploy this one.",
        ),
        ("-h/--help", "It deploys nothing."),
    ],
};

/// Those of the obeyed flags that the preview gets as they are.
const PASSED_ON: &[&str] = &[
    "--config-path",
    "--disable-integrity-checking",
    "--exclude",
    "--exclude-dependents",
    "--ignore-protect",
    "--override-env",
    "--policy-pack",
    "--policy-pack-config",
    "--replace",
    "--run-program",
    "--skip-config-validation",
    "--skip-plugin-pre-install",
    "--target",
    "--target-dependents",
    "--target-replace",
];

/// Beside an export or a preview in a file, the command only says how the deploy goes.
pub(super) fn take(call: &Invocation, selection: &mut Selection) -> Result<()> {
    ensure!(
        call.operands.is_empty(),
        "a template makes a new project, which has nothing to check\nRun it in the project's folder."
    );
    let project = project_of(call);
    let is_named = project != Path::new(".");
    // A command that names no folder runs in the one that `--project` names.
    let others = (selection.invocations_of(&GRAMMAR).map(project_of))
        .chain(selection.project.clone().filter(|_| is_named));
    ensure!(
        { others }.all(|other| other.canonicalize().ok() == project.canonicalize().ok()),
        "it runs in another project than the rest of this check\nCheck each project in a step of \
         its own."
    );
    if is_named {
        selection.project = Some(project.strip_prefix(".").unwrap_or(&project).to_owned());
    }
    let deploy = deploy_of(call);
    let has_files = !selection.stacks.is_empty() || !selection.previews.is_empty();
    if !selection.pulumi.iter().any(|stack| deploy.is_of(stack)) && !has_files {
        selection.pulumi.push(deploy.stack);
    }
    selection.pulumi_preview |= !selection.pulumi.is_empty();
    selection.aim_at(Aim {
        kubeconfig: call.variable("KUBECONFIG").map(|file| project.join(file)),
        context: None,
    })
}

fn project_of(call: &Invocation) -> PathBuf {
    call.folder().join(call.last("--cwd").unwrap_or_default())
}

pub(super) fn deploys(selection: &Selection) -> Vec<Deploy> {
    selection.invocations_of(&GRAMMAR).map(deploy_of).collect()
}

fn deploy_of(call: &Invocation) -> Deploy {
    let switch = |flag| call.last(flag).map(|_| call.is_on(flag));
    let stack = call.last("--stack").or(call.variable("PULUMI_STACK"));
    let passed_on = call.among(PASSED_ON);
    Deploy {
        stack: stack.unwrap_or_default().to_owned(),
        refreshes: switch("--refresh"),
        skips_preview: switch("--skip-preview"),
        ignores_protect: switch("--ignore-protect"),
        settings: call.all("--config").map(str::to_owned).collect(),
        settings_file: call.last("--config-file").map(PathBuf::from),
        flags: passed_on
            .map(|(flag, value)| format!("{flag}={value}"))
            .collect(),
        variables: call.variables.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(flags: &str) -> Result<Invocation> {
        let line = format!("pulumi up {flags}");
        let words = Vec::from_iter(line.split_whitespace().map(str::to_owned));
        GRAMMAR.parse(PathBuf::new(), &words)
    }

    #[test]
    fn each_flag_of_the_real_cli_is_read_with_its_value_or_refused_for_a_reason() {
        for flag in include_str!("up-flags.txt").lines().skip(1) {
            match parse(flag) {
                Ok(call) => assert!(call.operands.is_empty(), "{flag}"),
                Err(error) => assert!(error.to_string().contains("cannot follow"), "{error}"),
            }
        }
        let error = parse("--skip-review").err().unwrap().to_string();
        assert!(error.contains("--skip-review"), "{error}");
    }

    #[test]
    fn stacks_of_one_name_in_two_projects_are_not_taken_for_one() {
        for flags in [["", "-C src"], ["-C src", ""]] {
            let [first, second] = flags.map(|it| parse(&format!("-s prod {it}")).unwrap());
            let mut selection = Selection::default();
            take(&first, &mut selection).unwrap();
            selection.invocations.push(first);
            let error = take(&second, &mut selection).unwrap_err();
            assert!(error.to_string().contains("another project"), "{error}");
        }
    }

    #[test]
    fn each_obeyed_flag_changes_the_deploy() {
        let obeyed = GRAMMAR.obeyed.split_whitespace();
        // The folder is the selection's.
        for entry in obeyed.filter(|entry| !entry.ends_with("--cwd=")) {
            let flag = entry.rsplit('/').next().unwrap().replace('=', "=value");
            assert!(
                deploy_of(&parse(&flag).unwrap()) != Deploy::default(),
                "{flag}"
            );
        }
    }
}
