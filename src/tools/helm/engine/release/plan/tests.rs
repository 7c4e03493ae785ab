use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::*;
use crate::model::Hints;
use crate::testing::{rule_names, yaml};

/// Version 1.2.0 of the chart `api`, deployed with these values.
fn record(values: &str) -> Record {
    let record = json!({
        "version": 1, "info": {"status": "deployed"}, "config": yaml(values).expose(),
        "chart": {"metadata": {"name": "api", "version": "1.2.0"}, "values": {"port": 80}},
    });
    Record::decode(&BASE64_STANDARD.encode(record.to_string())).unwrap()
}

fn tool() -> DeclaredBy {
    DeclaredBy {
        tool: "stack",
        details: Vec::new(),
    }
}

fn stack(inputs: &str) -> StackRelease {
    StackRelease {
        declared_by: tool(),
        inputs: yaml(inputs).into(),
        keeps_values: false,
        write_only: None,
        revision: Some(1),
        chart: Some("api".into()),
        version: Some("1.2.0".into()),
        is_imported: false,
    }
}

fn intent(inputs: &str, planner: impl Planner + 'static) -> ChartIntent {
    ChartIntent {
        inputs: yaml(inputs).into(),
        values_of_helm_3: None,
        integers: Vec::new(),
        folder: "project".into(),
        hints: Hints::default(),
        planner: Box::new(planner),
    }
}

fn preview(deploys: bool) -> PreviewPlanner {
    let action = if deploys {
        Action::Update
    } else {
        Action::Keep
    };
    PreviewPlanner {
        facts: PlannerFacts::of_preview(tool(), action, WhenMissing::Fail, ""),
        leaves_version_open: false,
        keeps_values: false,
    }
}

fn last<'a>(record: &'a Record, stack: Option<&'a StackRelease>) -> LastDeploy<'a> {
    LastDeploy {
        record: Some(record),
        stack,
        is_readable: true,
    }
}

fn verdicts(intent: &ChartIntent, last: LastDeploy) -> Vec<&'static str> {
    rule_names(
        &ComparedInputs::new(intent, last, None)
            .unwrap()
            .sift(&intent.hints),
    )
}

#[test]
fn a_spec_renders_what_it_ignores_as_deployed() {
    let record = record("{tag: hotfix, replicas: 1}");
    let spec = intent(
        "{chart: r/api, values: {tag: v1, replicas: 2}}",
        UpgradePlanner,
    );
    let inputs = inputs_over(&spec, Some(&record), &["values.tag".parse().unwrap()]);
    assert_eq!(inputs.values, yaml("{tag: hotfix, replicas: 2}"));
}

#[test]
fn reused_values_lie_under_the_given_ones() {
    let record = record("{tag: v1, replicas: 1}");
    let spec = intent(
        "{chart: r/api, reuseValues: true, values: {replicas: 2}}",
        UpgradePlanner,
    );
    let inputs = inputs_over(&spec, Some(&record), &[]);
    assert_eq!(inputs.values, yaml("{tag: v1, replicas: 2}"));
}

#[test]
fn a_preview_keeps_the_deployed_version_and_secret() {
    let record = record("password: old");
    let update = intent(
        "{chart: r/api, version: ^1, values: {password: SEALED, a: 1}}",
        preview(true),
    );
    let inputs = inputs_over(&update, Some(&record), &[]);
    assert_eq!(inputs.version.get(), Some("1.2.0"));
    assert_eq!(inputs.values, yaml("{password: old, a: 1}"));
}

#[test]
fn a_preview_that_deploys_nothing_renders_the_values_set_by_hand() {
    let record = record("replicas: 5");
    let same = intent("{chart: ./api, values: {replicas: 2}}", preview(false));
    assert_eq!(
        inputs_over(&same, Some(&record), &[]).values,
        yaml("replicas: 5")
    );
}

#[test]
fn an_unchanged_preview_needs_only_a_local_chart() {
    let record = record("{}");
    for (chart, need) in [
        ("r/api", ChartNeed::Skip),
        ("./api", ChartNeed::Render),
        ("/no/such/api", ChartNeed::PassOver),
    ] {
        let inputs = format!("{{chart: {chart}, version: 1.2.0}}");
        let (stack, same) = (stack(&inputs), intent(&inputs, preview(false)));
        assert_eq!(
            chart_need(&same, last(&record, Some(&stack)), &same.inputs),
            need,
            "{chart}"
        );
    }
}

#[test]
fn a_changed_value_needs_the_chart_and_a_changed_timeout_does_not() {
    let (record, stack) = (record("{}"), stack("{chart: r/api, version: 1.2.0}"));
    for (change, need) in [
        ("values: {a: 1}", ChartNeed::Render),
        ("timeout: 600", ChartNeed::Skip),
    ] {
        let update = intent(
            &format!("{{chart: r/api, version: 1.2.0, {change}}}"),
            preview(true),
        );
        assert_eq!(
            chart_need(&update, last(&record, Some(&stack)), &update.inputs),
            need,
            "{change}"
        );
    }
}

#[test]
fn without_readable_records_only_a_preview_knows_that_a_release_is_new() {
    let blind = LastDeploy {
        record: None,
        stack: None,
        is_readable: false,
    };
    assert!(preview(true).is_new(blind));
    assert!(!UpgradePlanner.is_new(blind));
}

#[test]
fn options_are_compared_only_where_both_sides_state_them() {
    let (record, stack) = (
        record("{}"),
        stack("{chart: r/api, atomic: true, timeout: 60}"),
    );
    let spec = intent("{chart: r/api, timeout: 90}", UpgradePlanner);
    assert!(verdicts(&spec, last(&record, None)).is_empty());
    assert_eq!(verdicts(&spec, last(&record, Some(&stack))), ["real"]);
}

#[test]
fn a_spec_is_held_against_helms_copy_of_a_sealed_value() {
    let (record, stack) = (
        record("password: old"),
        stack("{chart: r/api, values: {password: SEALED}}"),
    );
    let with = |password| {
        intent(
            &format!("{{chart: r/api, values: {{password: {password}}}}}"),
            UpgradePlanner,
        )
    };
    assert!(verdicts(&with("old"), last(&record, Some(&stack))).is_empty());
    assert_eq!(
        verdicts(&with("new"), last(&record, Some(&stack))),
        ["real"]
    );
}
