//! A workspace with a namespace of its own in a control plane.

use std::ops::{Deref, DerefMut};

use serde_json::{Value, json};

use super::control_plane::{Audited, ControlPlane, User};
use super::run::{Outcome, Run};
use super::workspace::Workspace;

/// Scripts run as the administrator, and driftsift as a user who may only get and list.
pub(crate) struct Sandbox<'a> {
    pub namespace: String,
    pub plane: &'a ControlPlane,
    pub user: User,
    workspace: Workspace,
    cleanup: Vec<String>,
}

impl Sandbox<'static> {
    pub(crate) fn new() -> Self {
        Self::in_plane(ControlPlane::shared())
    }
}

impl<'a> Sandbox<'a> {
    pub(crate) fn in_plane(plane: &'a ControlPlane) -> Self {
        let namespace = format!("test-{:08x}", fastrand::u32(..));
        plane.write(
            "POST",
            "/api/v1/namespaces",
            &json!({"metadata": {"name": namespace}}),
        );
        let mut workspace = Workspace::new().with_tools();
        workspace.set_env("NS", &namespace);
        let user = plane.new_reader();
        let sandbox = Self {
            namespace,
            plane,
            user,
            workspace,
            cleanup: Vec::new(),
        };
        sandbox.write(
            "../admin",
            plane.kubeconfig(&plane.admin(), &sandbox.namespace),
        );
        sandbox.edit_kubeconfig(|_| {});
        sandbox
    }

    /// Runs bash, which must succeed, and gives its output.
    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        let outcome = self.try_sh(script);
        outcome.assert_exit(0);
        outcome.stdout
    }

    pub(crate) fn try_sh(&self, script: &str) -> Outcome {
        self.bash(script)
            .env("KUBECONFIG", self.path("../admin"))
            // Spares each test kubectl's download of the schemas.
            .env("KUBECACHEDIR", self.plane.folder.join("kubectl-cache"))
            .run()
    }

    /// driftsift with the administrator's rights.
    pub(crate) fn as_admin(&self, arguments: &str) -> Run {
        self.driftsift(arguments)
            .env("KUBECONFIG", self.path("../admin"))
    }

    /// Runs a command that a report offers, as an administrator who pastes it would.
    pub(crate) fn paste(&self, page: &str, start: &str) -> Outcome {
        let command = page.split('`').find(|code| code.starts_with(start));
        let command = command.unwrap_or_else(|| panic!("no `{start}` in\n{page}"));
        self.try_sh(command)
    }

    /// Runs `script` when the test ends, to remove what would disturb other tests.
    pub(crate) fn defer(&mut self, script: &str) {
        self.cleanup.push(script.to_owned());
    }

    pub(crate) fn kubeconfig(&self) -> Value {
        self.plane.kubeconfig(&self.user, &self.namespace)
    }

    /// Gives driftsift a variation of its usual kubeconfig.
    pub(crate) fn edit_kubeconfig(&self, edit: impl FnOnce(&mut Value)) {
        let mut config = self.kubeconfig();
        edit(&mut config);
        self.write("../kubeconfig", config);
    }

    /// Runs driftsift from now on as a user with no rights.
    pub(crate) fn become_guest(&mut self) {
        self.user = self.plane.new_guest();
        self.edit_kubeconfig(|_| {});
    }

    /// Lets driftsift's user use `verbs` on `resources`, in this namespace alone.
    pub(crate) fn grant(&self, verbs: &str, resources: &str) {
        let (name, user) = (format!("role-{:08x}", fastrand::u32(..)), &self.user.name);
        self.sh(&format!(
            "kubectl create role {name} --verb {verbs} --resource '{resources}'
             kubectl create rolebinding {name} --role {name} --user {user}"
        ));
        self.await_bindings();
    }

    /// Waits until the authorizer has seen every role and binding made so far. It learns of them
    /// in order, so it is enough that it has seen the newest of each kind.
    pub(crate) fn await_bindings(&self) {
        let name = format!("marker-{:08x}", fastrand::u32(..));
        self.sh(&format!(
            "kubectl create role {name} --verb get --resource podtemplates
             kubectl create rolebinding {name} --role {name} --user {name}
             until_true kubectl auth can-i get podtemplates --as {name}"
        ));
    }

    /// What driftsift's user has asked of the API server.
    pub(crate) fn requests(&self) -> Vec<Audited> {
        self.plane.requests_by(&self.user)
    }

    #[track_caller]
    pub(crate) fn assert_only_read(&self) {
        let requests = self.requests();
        assert!(
            !requests.is_empty(),
            "the audit log has no request by {}",
            self.user.name
        );
        for request in requests {
            assert!(
                ["get", "list"].contains(&request.verb.as_str()),
                "not a read: {request:?}"
            );
        }
    }
}

impl Deref for Sandbox<'_> {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl DerefMut for Sandbox<'_> {
    fn deref_mut(&mut self) -> &mut Workspace {
        &mut self.workspace
    }
}

/// The namespace stays: emptying one costs the controller manager more than a test does.
impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        for script in &self.cleanup {
            self.try_sh(script);
        }
    }
}
