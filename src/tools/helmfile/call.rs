//! One command line that helmfile gave to `helm`.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::{Flag, is_true};
use super::upgrade::Upgrade;
use crate::input;
use crate::model::Hints;
use crate::tools::helm::engine::values::ByHelm;
use crate::tools::helm::engine::{ChartIntent, UpgradePlanner, set};
use crate::value::{Side, Value};

/// The flags that take a value, and that a render of our own has an answer to. The last three only
/// describe the cluster, which that render asks itself.
const KNOWN_OPTIONS: &[&str] = &[
    "--kube-context",
    "--namespace",
    "--post-renderer",
    "--post-renderer-args",
    "--set",
    "--set-file",
    "--set-string",
    "--values",
    "--version",
    "--api-versions",
    "--kube-version",
    "--kubeconfig",
];

const KNOWN_SWITCHES: &[&str] = &[
    "--devel",
    "--disable-openapi-validation",
    "--dry-run",
    "--include-crds",
    "--skip-schema-validation",
    "--validate",
];

pub(super) struct Call {
    /// The folder that it ran in, which is that of the file that declares the release.
    pub folder: PathBuf,
    /// The command, the release and the chart.
    words: Vec<String>,
    flags: Vec<Flag>,
}

impl Call {
    pub(super) fn new(folder: PathBuf, arguments: Vec<String>) -> Self {
        let (mut words, mut flags) = (Vec::new(), Vec::new());
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            match argument.split_once('=') {
                _ if !argument.starts_with('-') => words.push(argument),
                Some((flag, value)) => flags.push((flag.to_owned(), value.to_owned())),
                None if KNOWN_OPTIONS.contains(&&*argument) => {
                    flags.push((argument, arguments.next().unwrap_or_default()));
                }
                None => flags.push((argument, String::new())),
            }
        }
        Self {
            folder,
            words,
            flags,
        }
    }

    fn word(&self, position: usize) -> &str {
        self.words.get(position).map_or("", String::as_str)
    }

    fn all<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        let given = self.flags.iter().filter(move |(name, _)| name == flag);
        given.map(|(_, value)| value.as_str())
    }

    /// A render into a folder is a step in helmfile's own patching, and has to be made.
    pub(super) fn prints_render(&self) -> bool {
        self.word(0) == "template" && self.all("--output-dir").next().is_none()
    }

    pub(super) fn decrypts(&self) -> bool {
        self.word(0) == "secrets" && matches!(self.word(1), "decrypt" | "view")
    }

    pub(super) fn release(&self) -> &str {
        self.word(1)
    }

    pub(super) fn namespace(&self) -> &str {
        self.all("--namespace").last().unwrap_or_default()
    }

    pub(super) fn context(&self) -> Option<&str> {
        self.all("--kube-context").last()
    }

    /// The same for the calls that two runs of helmfile make for one release.
    pub(super) fn identity(&self) -> String {
        let context = self.context().unwrap_or_default();
        format!("{}/{}/{context}", self.namespace(), self.release())
    }

    /// Whether the chart and the values are all there is to it. To apply patches, helmfile renders
    /// the chart itself and wraps the result in another, in a folder named after its library.
    pub(super) fn is_plain(&self) -> bool {
        let is_known = |flag: &str| KNOWN_OPTIONS.contains(&flag) || KNOWN_SWITCHES.contains(&flag);
        let is_wrapped = self
            .word(2)
            .split(['/', '\\'])
            .any(|part| part.starts_with("chartify"));
        !is_wrapped && self.flags.iter().all(|(flag, _)| is_known(flag))
    }

    /// Adds the flags that only the upgrade gets, where helmfile puts them: after its options, and
    /// before the release's namespace and values.
    pub(super) fn add(&mut self, of_sync: impl Iterator<Item = Flag>) {
        let comes_later = |(flag, _): &Flag| {
            matches!(&**flag, "--namespace" | "--values") || flag.starts_with("--set")
        };
        let at = self.flags.iter().position(comes_later);
        let at = at.unwrap_or(self.flags.len());
        self.flags.splice(at..at, of_sync);
    }

    /// The values are merged in Helm's order.
    pub(super) fn intent(&self, upgrade: &Upgrade) -> Result<ChartIntent> {
        let read = |file: &str| input::read_text(&self.folder.join(file));
        let mut merged = ByHelm::new();
        for file in self.all("--values").flat_map(|list| list.split(',')) {
            let text = read(file)?;
            let documents = input::documents(&text)?.into_iter();
            merged.merge_file(&text, documents.map(|it| it.value).collect());
        }
        let [mut integers, _] = set::assign_flags(&mut merged, |flag| self.all(flag), read)?;
        let (merged, values_of_helm_3) = merged.into_values();
        integers.retain(|path| matches!(path.follow(&merged, Side::After), Some(Value::Int(_))));

        let mut inputs = upgrade.options.clone();
        inputs.insert("chart", self.word(2).into());
        inputs.insert("values", merged);
        for (flag, input) in [("--version", "version"), ("--post-renderer", "postrender")] {
            if let Some(value) = self.all(flag).last() {
                inputs.insert(input, value.into());
            }
        }
        let arguments = Vec::from_iter(self.all("--post-renderer-args").map(Value::from));
        if !arguments.is_empty() {
            inputs.insert("postrenderArgs", Value::List(arguments));
        }
        for (flag, input) in [
            ("--devel", "devel"),
            ("--skip-schema-validation", "skipSchemaValidation"),
        ] {
            if self.all(flag).last().is_some_and(is_true) {
                inputs.insert(input, Value::Bool(true));
            }
        }
        Ok(ChartIntent {
            inputs: Value::Map(inputs).into(),
            values_of_helm_3,
            integers,
            folder: self.folder.clone(),
            hints: Hints::default(),
            planner: Box::new(UpgradePlanner),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn call(line: &str) -> Call {
        Call::new(PathBuf::new(), line.split(' ').map(str::to_owned).collect())
    }

    #[test]
    fn reads_the_release_and_its_values() {
        let call = call("--kube-context eu template api ./chart --set-string a=1 --set a=2,b=3");
        assert!(call.prints_render() && call.is_plain());
        assert_eq!((call.release(), call.context()), ("api", Some("eu")));
        let intent = call.intent(&Upgrade::default()).unwrap();
        assert_eq!(intent.inputs.values, yaml("{a: '1', b: 3}"));
    }

    #[test]
    fn patches_and_unknown_flags_are_left_to_helmfile() {
        assert!(!call("template api /tmp/chartify12/api").is_plain());
        assert!(!call("template api ./chart --set-json x=1").is_plain());
        assert!(!call("template --output-dir=/tmp/x api ./chart").prints_render());
    }
}
