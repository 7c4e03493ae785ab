//! Waiting for the network and for other programs. The rest of the crate is synchronous and runs on
//! a pool of threads, so that a rule can ask for evidence with a plain function call.

use std::io;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;

use crate::children;
use crate::model::Problem;

/// The async runtime, and the time by which the whole run must end.
#[derive(Clone)]
pub(crate) struct Runtime {
    tokio: tokio::runtime::Handle,
    _owner: Arc<Owner>,
    deadline: Instant,
}

/// Stops the async runtime when the last user is gone.
struct Owner(Option<tokio::runtime::Runtime>);

impl Drop for Owner {
    fn drop(&mut self) {
        // A plain drop would wait for all tasks, and a credential plugin may never return.
        if let Some(tokio) = self.0.take() {
            tokio.shutdown_background();
        }
    }
}

impl Runtime {
    pub(crate) fn new(timeout: Duration) -> io::Result<Self> {
        let tokio = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()?;
        Ok(Self {
            tokio: tokio.handle().clone(),
            _owner: Arc::new(Owner(Some(tokio))),
            deadline: Instant::now() + timeout,
        })
    }

    /// The same, for work that may use only two thirds of the time that is left.
    pub(crate) fn leaving_a_third(&self) -> Self {
        let left = self.deadline.saturating_duration_since(Instant::now());
        Self {
            deadline: self.deadline - left / 3,
            ..self.clone()
        }
    }

    pub(crate) fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, Problem> {
        let before_deadline = async {
            tokio::time::timeout_at(self.deadline.into(), work)
                .await
                .ok()
        };
        let result = (Instant::now() < self.deadline).then(|| self.tokio.block_on(before_deadline));
        result.flatten().ok_or_else(|| {
            Problem::new(
                "the run reached its timeout",
                "Raise --timeout, or check less in one run.",
            )
        })
    }

    /// The same for work that waits often. It runs on the threads that serve the connections, so the
    /// caller's is woken only once.
    pub(crate) fn wait_for_task<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Problem> {
        // A set ends its task when the deadline drops it.
        self.wait(async { JoinSet::from_iter([work]).join_all().await.remove(0) })
    }

    /// Runs a program to its end with `input` on its standard input, or until the deadline.
    pub(crate) fn run(
        &self,
        command: Command,
        input: &[u8],
    ) -> Result<io::Result<Output>, Problem> {
        self.wait(async {
            let mut command = tokio::process::Command::from(command);
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let (mut child, _group) = children::spawn(&mut command)?;
            let stdin = child.stdin.take();
            let feed = async {
                if let Some(mut stdin) = stdin {
                    // A program that stops reading says why through its exit status.
                    let _ = stdin.write_all(input).await;
                }
            };
            tokio::join!(feed, child.wait_with_output()).1
        })
    }
}
