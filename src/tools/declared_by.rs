//! What the tools call the things that they deploy: the keys of `declaredBy` in the JSON report.

use serde_json::{Value, json};

/// Whether the tool runs a program, in which no edit could be proven.
pub(crate) fn is_program(tool: &str) -> bool {
    matches!(tool, "pulumi" | "terraform")
}

/// Each key with its JSON Schema.
pub(crate) fn keys() -> [(&'static str, Value); 10] {
    let text = |description: &str| json!({"description": description, "type": "string"});
    [
        ("address", text("The resource in its Terraform state.")),
        (
            "application",
            text("The Argo CD Application that deploys it."),
        ),
        (
            "applicationSet",
            text("The Argo CD ApplicationSet that generates it."),
        ),
        (
            "helmRelease",
            text("Flux's HelmRelease, as NAMESPACE/NAME."),
        ),
        (
            "kustomization",
            text("The folder that it is built from, or Flux's Kustomization as NAMESPACE/NAME."),
        ),
        ("namespace", text("The namespace of its release.")),
        ("release", text("The name of its release.")),
        (
            "revision",
            json!({
                "description": "The revision that is deployed. Null if none has succeeded.",
                "type": ["integer", "null"],
            }),
        ),
        (
            "serverSide",
            json!({
                "description": "Whether that revision was applied server-side.",
                "type": "boolean",
            }),
        ),
        ("urn", text("The resource in its stack.")),
    ]
}
