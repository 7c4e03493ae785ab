//! The report as SARIF 2.1.0, within what GitHub's code scanning accepts.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Comparison, Finding, Report, SourceLine, Verdict, printable};

/// Code scanning refuses a run with more.
const MOST_RESULTS: usize = 25_000;
/// Code scanning wants a file for every result, and a record in the cluster has none.
const NO_FILE: &str = "driftsift.yaml";
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

struct Rule {
    id: &'static str,
    level: &'static str,
    summary: &'static str,
    help: &'static str,
}

const OVERWRITE: Rule = Rule {
    id: "overwrite",
    level: "error",
    summary: "Deploying overwrites, or fails on, a change made in the cluster",
    help: "Put the live value in the code before deploying, or undo the change in the cluster.",
};
const FAILURE: Rule = Rule {
    id: "failure",
    level: "error",
    summary: "Deploying fails on a change in the code",
    help: "The message says why, and how to get round it.",
};
const DRIFT: Rule = Rule {
    id: "drift",
    level: "warning",
    summary: "The cluster differs from what was deployed",
    help: "Put the live value in the code, undo the change, or ignore it in driftsift.yaml.",
};
const CHANGE: Rule = Rule {
    id: "change",
    level: "note",
    summary: "The code differs from what was deployed",
    help: "Deploy the change, or revert it in the code.",
};
const UNKNOWN: Rule = Rule {
    id: "unknown",
    level: "note",
    summary: "The evidence cannot settle whether a difference matters",
    help: "The message says what would settle it.",
};

pub(crate) fn render(report: &Report) -> String {
    let mut results: Vec<Value> = report.findings.iter().filter_map(result).collect();
    let notification = |level: &str, text: &str| json!({"level": level, "message": message(text)});
    let unchecked = report.unchecked.iter();
    let mut notifications: Vec<Value> = unchecked
        .map(|it| notification("error", &format!("Not checked: {}. {}", it.reason, it.cure)))
        .chain(report.warnings.iter().map(|it| notification("warning", it)))
        .collect();
    if results.len() > MOST_RESULTS {
        let text = format!("Only {MOST_RESULTS} of {} results fit.", results.len());
        notifications.push(notification("warning", &text));
        results.truncate(MOST_RESULTS);
    }
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "driftsift",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": ([OVERWRITE, DRIFT, CHANGE, UNKNOWN, FAILURE].map(descriptor)),
            }},
            // Uploads in one category replace each other, so each target has its own.
            "automationDetails": {"id": format!("driftsift/{}/", printable(&report.target))},
            "invocations": [{
                "executionSuccessful": report.unchecked.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "results": results,
            "properties": {"scope": report.scope, "spurious": report.spurious},
        }],
    });
    // The JSON may be printed to a job's log, where `##[` starts a workflow command.
    format!("{log:#}\n").replace("##[", r"##\u005b")
}

fn descriptor(rule: Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": format!("{}.", rule.summary)},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": rule.level},
    })
}

fn result(finding: &Finding) -> Option<Value> {
    let rule = match (finding.verdict, finding.comparison) {
        (Verdict::Real, Comparison::Drift) if finding.is_in_the_way() => OVERWRITE,
        (Verdict::Real, Comparison::Drift) => DRIFT,
        (Verdict::Real, Comparison::Change) if finding.fails_deploy => FAILURE,
        (Verdict::Real, Comparison::Change) => CHANGE,
        (Verdict::Unknown, _) => UNKNOWN,
        (Verdict::Ignored | Verdict::Spurious, _) => return None,
    };
    Some(json!({
        "ruleId": rule.id,
        "level": rule.level,
        "message": message(&finding.sentence()),
        "locations": [{
            "physicalLocation": location(finding.source.as_ref()),
            "logicalLocations": [{"fullyQualifiedName": printable(&finding.resource.to_string())}],
        }],
        // The only fingerprint that GitHub reads. Left out, it would be a hash of the file's text
        // from this line on, which findings share, an edit changes, and a secret may be part of.
        "partialFingerprints": {"primaryLocationLineHash": finding.id},
    }))
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = printable(text.trim())
        .replace('\\', r"\\")
        .replace('[', r"\[")
        .replace(']', r"\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({"text": text})
}

fn location(source: Option<&SourceLine>) -> Value {
    let file = source.map_or(NO_FILE, |source| source.file.trim_start_matches("./"));
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let line = source.and_then(|source| source.line).unwrap_or(1).max(1);
    let uri = format!("{scheme}{}", utf8_percent_encode(file, NOT_IN_A_PATH));
    json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line}})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_of(findings: &[Value]) -> Value {
        let unchecked = [json!({"reason": "no answer"})];
        let report = json!({
            "schemaVersion": 1, "target": "eu", "findings": findings, "unchecked": unchecked,
        });
        let text = render(&serde_json::from_value(report).unwrap());
        assert!(!text.contains("##["));
        serde_json::from_str::<Value>(&text).unwrap()["runs"][0].take()
    }

    fn finding(verdict: &str) -> Value {
        json!({
            "id": "abc", "comparison": "drift", "verdict": verdict, "overwritten": true,
            "resource": {"apiVersion": "v1", "kind": "Service", "name": "##[web"},
            "path": "ports[0]", "before": "old value", "after": "new value",
            "source": {"file": "./my app/a.yaml", "line": 7},
        })
    }

    #[test]
    fn a_result_has_a_rule_a_place_and_a_fingerprint_but_no_value() {
        let run = run_of(&[finding("real"), finding("spurious"), finding("ignored")]);
        let [result] = &run["results"].as_array().unwrap()[..] else {
            panic!("{run:#}")
        };
        assert_eq!(result["ruleId"], "overwrite");
        assert_eq!(
            result["partialFingerprints"]["primaryLocationLineHash"],
            "abc"
        );
        assert_eq!(
            result["locations"][0]["physicalLocation"],
            json!({"artifactLocation": {"uri": "my%20app/a.yaml"}, "region": {"startLine": 7}})
        );
        assert!(
            result["message"]["text"]
                .as_str()
                .unwrap()
                .contains(r"ports\[0\]")
        );
        assert!(!result.to_string().contains("value"));
    }

    #[test]
    fn a_change_that_the_deploy_fails_on_is_an_error() {
        let mut change = finding("real");
        (change["comparison"], change["failsDeploy"]) = ("change".into(), true.into());
        assert_eq!(run_of(&[change])["results"][0]["level"], "error");
    }

    #[test]
    fn a_run_that_could_not_look_is_not_successful() {
        assert_eq!(run_of(&[])["invocations"][0]["executionSuccessful"], false);
    }
}
