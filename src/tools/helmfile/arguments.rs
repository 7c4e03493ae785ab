//! The flags that a helmfile adds to `helm upgrade`. Each is obeyed, is known to leave the objects
//! as they are, or is refused by name.

use crate::value::Value;

/// Those that bear on the render, and that a render of our own takes.
const FOR_THE_RENDER: &[&str] = &[
    "--devel",
    "--post-renderer",
    "--post-renderer-args",
    "--set",
    "--set-file",
    "--set-string",
    "--skip-schema-validation",
    "--values",
    "--version",
];

/// Those that [`super::upgrade`] reads.
const FOR_THE_UPGRADE: &[&str] = &[
    "--force",
    "--force-conflicts",
    "--force-replace",
    "--kube-context",
    "--no-hooks",
    "--reset-values",
    "--server-side",
    "--skip-crds",
    "--take-ownership",
];

const WITHOUT_EFFECT: &[&str] = &[
    // Waiting, and what follows a failure.
    "--atomic",
    "--cleanup-on-fail",
    "--rollback-on-failure",
    "--timeout",
    "--wait",
    "--wait-for-jobs",
    // Output and bookkeeping.
    "--color",
    "--colour",
    "--debug",
    "--description",
    "--hide-notes",
    "--history-max",
    "--labels",
    "--output",
    "--render-subchart-notes",
    // A chart that cannot be fetched without these is unchecked for that reason.
    "--ca-file",
    "--cert-file",
    "--dependency-update",
    "--insecure-skip-tls-verify",
    "--key-file",
    "--keyring",
    "--pass-credentials",
    "--password",
    "--plain-http",
    "--username",
    "--verify",
    // The manner of its requests.
    "--burst-limit",
    "--disable-openapi-validation",
    "--qps",
    // helmfile passes these anyway.
    "--create-namespace",
    "--install",
    // They yield to the `--reset-values` that helmfile passes unless `reuseValues` is set.
    "--reset-then-reuse-values",
    "--reuse-values",
];

/// No render shows what these do: the upgrade goes elsewhere, or is not made.
const BEYOND_ANY_RENDER: &[&str] = &["--dry-run", "--kube-apiserver", "--kubeconfig"];

/// Its value is empty for a switch.
pub(super) type Flag = (String, String);

#[derive(Default)]
pub(super) struct Arguments {
    /// `syncArgs`, which only `helm upgrade` gets.
    of_sync: Vec<Flag>,
    /// `args`, which `helm template` gets too. They come last.
    common: Vec<Flag>,
}

impl Arguments {
    pub(super) fn new(of_sync: Option<&Value>, common: Option<&Value>) -> Self {
        Self {
            of_sync: of_sync.map(flags).unwrap_or_default(),
            common: common.map(flags).unwrap_or_default(),
        }
    }

    pub(super) fn value_of(&self, flag: &str) -> Option<&str> {
        let mut all = self.of_sync.iter().chain(&self.common);
        all.rfind(|(name, _)| name == flag).map(|(_, it)| &**it)
    }

    pub(super) fn is_on(&self, flag: &str) -> bool {
        self.value_of(flag).is_some_and(is_true)
    }

    /// What the upgrade renders with, and `helm template` is not given.
    pub(super) fn for_the_render(&self) -> impl Iterator<Item = &Flag> {
        let of_sync = self.of_sync.iter();
        of_sync.filter(|(name, _)| FOR_THE_RENDER.contains(&&**name))
    }

    /// The first flag whose effect cannot be forecast. Where helmfile renders the release itself,
    /// nothing can be added to the render.
    pub(super) fn unsupported(&self, is_rendered_by_helmfile: bool) -> Option<&str> {
        let is_supported = |name: &&str| {
            FOR_THE_UPGRADE.contains(name)
                || WITHOUT_EFFECT.contains(name)
                || FOR_THE_RENDER.contains(name) && !is_rendered_by_helmfile
        };
        let [mut of_sync, mut common] =
            [&self.of_sync, &self.common].map(|flags| flags.iter().map(|(name, _)| &**name));
        of_sync
            .find(|name| !is_supported(name))
            .or_else(|| common.find(|name| BEYOND_ANY_RENDER.contains(name)))
    }
}

/// The value of a switch, as Go reads it.
pub(super) fn is_true(value: &str) -> bool {
    matches!(value, "" | "1" | "t" | "T" | "true" | "True" | "TRUE")
}

/// As helmfile splits them: at spaces, with the word after a flag as its value.
fn flags(list: &Value) -> Vec<Flag> {
    let texts = list.items_at(&[]).iter().filter_map(Value::as_str);
    let mut words = texts.flat_map(str::split_whitespace).peekable();
    let mut flags = Vec::new();
    while let Some(word) = words.find(|word| word.starts_with('-')) {
        let (name, value) = word.split_once('=').unwrap_or_else(|| {
            let value = words.next_if(|next| !next.starts_with('-'));
            (word, value.unwrap_or_default())
        });
        let name = match name {
            "-f" => "--values",
            "-i" => "--install",
            "-l" => "--labels",
            "-o" => "--output",
            _ => name,
        };
        flags.push((name.to_owned(), value.to_owned()));
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn arguments(of_sync: &str, common: &str) -> Arguments {
        Arguments::new(Some(&yaml(of_sync)), Some(&yaml(common)))
    }

    #[test]
    fn reads_each_way_to_write_a_flag() {
        let read = arguments(
            "[--set, a=1, --wait -f b.yaml, --set=c=2, --force]",
            "[--force=0]",
        );
        let for_the_render = read
            .for_the_render()
            .map(|(flag, it)| format!("{flag} {it}"));
        assert!(for_the_render.eq(["--set a=1", "--values b.yaml", "--set c=2"]));
        assert!(read.is_on("--wait") && !read.is_on("--force"));
    }

    #[test]
    fn what_cannot_be_forecast_is_named() {
        for (of_sync, common, is_rendered_by_helmfile, expected) in [
            ("[--timeout 5m, --set a=1]", "[--set-json a=1]", false, None),
            ("[--timeout 5m, --set a=1]", "[]", true, Some("--set")),
            ("[--set-json a=1]", "[]", false, Some("--set-json")),
            ("[-n, other]", "[]", false, Some("-n")),
            ("[]", "[--kubeconfig=other]", false, Some("--kubeconfig")),
        ] {
            let read = arguments(of_sync, common);
            assert_eq!(read.unsupported(is_rendered_by_helmfile), expected);
        }
    }
}
