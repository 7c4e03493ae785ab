//! Secrets to plant, and the search for them in what is printed.

use std::cell::RefCell;

use fastrand::Rng;

use super::download::sha256;
use super::run::Outcome;
use super::workspace::Workspace;

const SEEDS: [u64; 3] = [1, 2, 3];

/// Makes secrets and remembers them.
pub(crate) struct Planter {
    rng: RefCell<Rng>,
    pub planted: RefCell<Vec<String>>,
}

impl Planter {
    pub(crate) fn each_seed(test: impl Fn(&Self)) {
        for seed in SEEDS {
            println!("seed {seed}");
            test(&Self::with_seed(seed));
        }
    }

    pub(crate) fn with_seed(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed).into(),
            planted: RefCell::default(),
        }
    }

    /// One that may be put into any file as it is.
    pub(crate) fn unescaped_secret(&self) -> String {
        self.secret()
            .replace(|c: char| !c.is_ascii_lowercase(), "-")
    }

    /// With characters that URLs, JSON and Markdown each escape. It is too plain to look random,
    /// which would hide it whatever else failed.
    pub(crate) fn secret(&self) -> String {
        let rng = &mut *self.rng.borrow_mut();
        let mut word = |_| {
            (0..rng.usize(9..14))
                .map(|_| rng.lowercase())
                .collect::<String>()
        };
        let words = [0, 1].map(&mut word);
        let secret = words.join(
            rng.choice(["/", "+", "@", "&", "<", "|", "\"", " ", "é"])
                .unwrap(),
        );
        // Each half alone is a leak too, which catches every way of escaping what joins them.
        self.planted
            .borrow_mut()
            .extend(words.into_iter().chain([secret.clone()]));
        secret
    }

    #[track_caller]
    pub(crate) fn assert_hidden(&self, outcome: &Outcome) {
        for secret in self.planted.borrow().iter() {
            outcome
                .assert_hides(secret)
                .assert_hides(&sha256(secret.as_bytes())[..12]);
        }
    }

    #[track_caller]
    pub(crate) fn assert_hidden_in_every_format(
        &self,
        workspace: &Workspace,
        arguments: &str,
        code: i32,
    ) {
        for format in ["text", "json", "markdown", "sarif"] {
            let run = workspace.check(&format!("{arguments} --show-spurious --format {format}"));
            self.assert_hidden(run.env("RUST_LOG", "trace").run().assert_exit(code));
        }
    }
}
