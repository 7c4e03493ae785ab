//! Lets another program read the user's clusters, and do no more.
//!
//! A hook or a post-renderer that is handed the user's kubeconfig can do all that the user can. So
//! it gets a kubeconfig with the same contexts and no credentials, whose every server is a
//! [`relay`] inside this process.

mod passage;
mod relay;

use std::process::Command;
use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::{Access, Credentials};
use crate::memo::Memo;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::scratch::{Scratch, cannot_write};
use crate::secrets::Secrets;
use relay::Relay;

/// Nothing listens and no cluster is contacted until a program needs it.
pub(crate) struct ReadOnly {
    runtime: Runtime,
    relay: OnceLock<Result<Relay, Problem>>,
    kubeconfigs: Memo<Access, Result<Arc<str>, Problem>>,
    scratch: Scratch,
}

impl ReadOnly {
    pub(crate) fn new(runtime: Runtime) -> Self {
        Self {
            runtime,
            relay: OnceLock::new(),
            kubeconfigs: Memo::default(),
            scratch: Scratch::default(),
        }
    }

    /// Lets a command, and whatever it starts, read what `access` can read.
    pub(crate) fn lend(&self, command: &mut Command, access: &Access) -> Result<(), Problem> {
        let write = || self.kubeconfig(access).map(Arc::from);
        let text = self.kubeconfigs.get(access.clone(), write)?;
        // Each command has a copy of its own, since a script may switch its context.
        let file = self.scratch.new_folder()?.join("kubeconfig");
        std::fs::write(&file, &*text).map_err(cannot_write)?;
        let absolute = |path| std::path::absolute(path).map_err(cannot_write);
        command.env("KUBECONFIG", absolute(file)?);
        // Clients keep a cache for each address, and no later run has this one.
        command.env(
            "KUBECACHEDIR",
            absolute(self.scratch.root()?.join("cache"))?,
        );
        Ok(())
    }

    /// Names the writes that were refused. The deploy will make them, and they are not forecast.
    pub(crate) fn warning(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let mut refused = self.relay.get()?.as_ref().ok()?.refused();
        let others = refused.len().saturating_sub(MOST_NAMED);
        refused.truncate(MOST_NAMED);
        refused.extend((others > 0).then(|| format!("and {others} more")));
        (!refused.is_empty()).then(|| {
            format!(
                "A hook or another program that this check ran tried to write to the cluster, and \
                 was refused: {}.",
                refused.join(", ")
            )
        })
    }

    fn kubeconfig(&self, access: &Access) -> Result<String, Problem> {
        let relay = self.relay.get_or_init(|| Relay::start(&self.runtime));
        let relay = relay.as_ref().map_err(Clone::clone)?;
        // With no context at all, a client would fall back on the service account of its pod.
        let own = Credentials::load(access, &Secrets::default());
        let own = own.ok().and_then(Result::ok);
        let current = own.as_ref().and_then(|own| own.context.as_deref());
        let current = current.unwrap_or("driftsift");
        let namespace = own.as_ref().map(|own| own.namespace().to_owned());
        let mut routes = vec![(current.to_owned(), namespace, access.clone())];
        for entry in access.kubeconfig().unwrap_or_default().contexts {
            if entry.name != current {
                let namespace = entry.context.and_then(|context| context.namespace);
                routes.push((entry.name.clone(), namespace, access.in_context(entry.name)));
            }
        }

        let (mut clusters, mut contexts) = (Vec::new(), Vec::new());
        for (name, namespace, access) in routes {
            // The JavaScript client speaks plain HTTP only to a server that it need not verify.
            let cluster = json!({"server": relay.open(access)?, "insecure-skip-tls-verify": true});
            clusters.push(json!({"name": name, "cluster": cluster}));
            let context = json!({"cluster": name, "user": "reader", "namespace": namespace});
            contexts.push(json!({"name": name, "context": context}));
        }
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": current,
            "clusters": clusters,
            "contexts": contexts,
            "users": [{"name": "reader", "user": {}}],
        });
        Ok(config.to_string())
    }
}
