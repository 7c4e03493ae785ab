//! How the pipeline runs `pulumi up`, as far as that bears on what it does.

use std::path::PathBuf;

/// By default, a plain `pulumi up` in this run's own environment.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Deploy {
    /// Empty for the stack that is selected in the project.
    pub stack: String,
    /// None leaves it to the project file.
    pub refreshes: Option<bool>,
    pub skips_preview: Option<bool>,
    pub ignores_protect: Option<bool>,
    /// The `KEY=VALUE` of each `--config`.
    pub settings: Vec<String>,
    pub settings_file: Option<PathBuf>,
    /// The flags that mean the same to `pulumi preview`.
    pub flags: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl Deploy {
    /// Whether it deploys the stack of this name, which either may give with its organisation.
    pub(super) fn is_of(&self, stack: &str) -> bool {
        self.stack.is_empty() || short_name(&self.stack) == short_name(stack)
    }

    /// What the command does not set, the deploy is taken to share with this run.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let given = self.variables.iter().rfind(|(given, _)| given == name);
        (given.map(|(_, value)| value.clone())).or_else(|| std::env::var(name).ok())
    }

    pub(super) fn skips_preview(&self) -> bool {
        self.switch(self.skips_preview, "PULUMI_OPTION_SKIP_PREVIEW")
    }

    pub(super) fn ignores_protect(&self) -> bool {
        self.switch(self.ignores_protect, IGNORE_PROTECT)
    }

    /// Each of the CLI's flags can be given as a variable too.
    fn switch(&self, flag: Option<bool>, variable: &str) -> bool {
        let is_on = |value: String| value == "1" || value.eq_ignore_ascii_case("true");
        flag.unwrap_or_else(|| self.variable(variable).is_some_and(is_on))
    }
}

pub(super) const IGNORE_PROTECT: &str = "PULUMI_OPTION_IGNORE_PROTECT";

pub(super) fn short_name(stack: &str) -> &str {
    stack.rsplit('/').next().unwrap_or(stack)
}
