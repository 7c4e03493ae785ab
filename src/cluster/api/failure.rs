//! What can go wrong with a request, whether to try it again, and what to tell the user.

use std::time::Duration;

use http::StatusCode;
use serde::Deserialize;

use super::transport::{PATIENCE, Request};
use crate::input::{MIB, STREAM_LIMIT};
use crate::model::Problem;

#[derive(Clone)]
pub(crate) struct Failure {
    pub problem: Problem,
    /// None if no whole answer came.
    pub status: Option<u16>,
    /// Whether the API server itself said that the object does not exist. Any proxy can say 404.
    pub(super) is_missing_object: bool,
    /// Whether the answer was too slow or too large, so that a smaller one may still come.
    pub(super) is_too_costly: bool,
    /// What the server said.
    message: String,
}

impl Failure {
    /// The server's words, if validation or admission refused what was sent.
    pub(crate) fn objection(&self) -> Option<&str> {
        // Admission and a missing right are both 403, and only the second is about the user.
        let is_about_content = matches!(self.status, Some(400 | 422))
            || self.is_forbidden() && !self.message.contains("is forbidden: User");
        Some(self.message.as_str()).filter(|words| is_about_content && !words.is_empty())
    }

    pub(crate) fn is_forbidden(&self) -> bool {
        self.status == Some(403)
    }

    /// A success whose body is not what the API server gives for this request.
    pub(super) fn unexpected(action: &str) -> Self {
        Fault::Unexpected.into_failure(action)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            status: None,
            is_missing_object: false,
            is_too_costly: false,
            message: String::new(),
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        failure.problem
    }
}

/// Why one try failed.
pub(super) enum Fault {
    Silence,
    Broken(String),
    TooLarge,
    TooDeep,
    Unexpected,
    Redirected {
        status: StatusCode,
        host: Option<String>,
    },
    Refused {
        status: StatusCode,
        retry_after: Option<Duration>,
        body: Vec<u8>,
    },
}

impl Fault {
    /// The parser's own message is left out, since it could quote a Secret.
    pub(super) fn of_parsing(error: &serde_json::Error) -> Self {
        if error.is_eof() {
            Self::Broken("its answer was cut off".to_owned())
        } else if error.to_string().starts_with("recursion limit") {
            Self::TooDeep
        } else {
            Self::Unexpected
        }
    }

    pub(super) fn tries_worth_making(&self, request: &Request<'_>) -> u32 {
        match self {
            Self::Silence if request.allowance.is_some() => 1,
            Self::Silence => 2,
            Self::Unexpected => 3,
            Self::Broken(_) => 4,
            Self::TooLarge | Self::TooDeep | Self::Redirected { .. } => 1,
            Self::Refused { status, .. } => match status.as_u16() {
                429 => 6,
                500 | 502..=504 => 4,
                _ => 1,
            },
        }
    }

    pub(super) fn into_failure(self, action: &str) -> Failure {
        let unreachable = |how: &str| {
            let cure = "Check the network, and that the API server is up.";
            Failure::from(Problem::new("cannot reach the cluster", cure).quoting_plainly(how))
        };
        let answered = |status: StatusCode, cause: String, cure: &str| Failure {
            status: Some(status.as_u16()),
            ..Problem::new(cause, cure).into()
        };
        match self {
            Self::Silence => Failure {
                is_too_costly: true,
                ..unreachable(&format!(
                    "it gave no answer in {} seconds, twice",
                    PATIENCE.as_secs()
                ))
            },
            Self::Broken(how) => unreachable(&how),
            Self::TooLarge => Failure {
                is_too_costly: true,
                ..answered(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    format!(
                        "cannot {action}: the answer is larger than the limit of {} MiB",
                        STREAM_LIMIT / MIB
                    ),
                    "Check fewer namespaces or releases in one run.",
                )
            },
            Self::TooDeep => answered(
                StatusCode::OK,
                format!("cannot {action}: the nesting is deeper than the limit of 128 levels"),
                "Flatten the object, or leave it out of the check.",
            ),
            Self::Unexpected => answered(
                StatusCode::OK,
                format!("cannot {action}: the answer is not what was asked for"),
                "Check the server's address in the kubeconfig, and any proxy or login page in \
                 front of it.",
            ),
            Self::Redirected { status, host } => answered(
                status,
                format!(
                    "the cluster's address redirects to {}: {status}",
                    host.as_deref().unwrap_or("another page")
                ),
                "Log in to the gateway in front of the cluster, or put the API server's own \
                 address in the kubeconfig.",
            ),
            Self::Refused { status, body, .. } => refusal(status, &body, action),
        }
    }
}

fn refusal(status: StatusCode, body: &[u8], action: &str) -> Failure {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Status {
        message: String,
        details: Details,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Details {
        name: String,
    }
    let Status { message, details } = serde_json::from_slice(body).unwrap_or_default();
    let cause = format!("cannot {action}: {status}");
    let problem = match status.as_u16() {
        401 => Problem::new(
            format!("the cluster refuses the credentials: {status}"),
            "Log in again, or renew the token in the kubeconfig.",
        ),
        403 => Problem::new(
            cause,
            "Grant that right; `driftsift rbac` prints the role that is needed.",
        ),
        429 => Problem::new(
            cause,
            "The API server is overloaded. Lower --concurrency, or try again later.",
        ),
        _ => Problem::new(
            cause,
            "Try again. If it lasts, check the API server and `kubectl get apiservices`.",
        )
        .quoting(&message),
    };
    Failure {
        problem,
        status: Some(status.as_u16()),
        is_missing_object: status == StatusCode::NOT_FOUND && !details.name.is_empty(),
        is_too_costly: false,
        message,
    }
}
