//! Why GitHub refuses a request that it understood, and what cures each refusal.

use http::StatusCode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// The token lacks a permission.
    Permission,
    /// The conversation is locked, so only collaborators may comment on it.
    Locked,
    /// The conversation has the 2,500 comments that GitHub allows.
    Full,
    Archived,
    /// Something other than the token's permissions forbids it, such as single sign-on.
    Policy,
    IssuesOff,
    Deleted,
    /// GitHub gives one answer for what does not exist and for what the token may not see.
    NotFound,
}

impl Refusal {
    /// One status stands for several causes, which only the message tells apart.
    pub(super) fn of(status: StatusCode, message: &str) -> Option<Self> {
        let message = message.to_lowercase();
        let says = |words| message.contains(words);
        Some(match status {
            StatusCode::FORBIDDEN if says("not accessible") => Self::Permission,
            StatusCode::FORBIDDEN if says("is locked") => Self::Locked,
            StatusCode::FORBIDDEN if says("commenting is disabled") => Self::Full,
            StatusCode::FORBIDDEN if says("archived") => Self::Archived,
            StatusCode::FORBIDDEN => Self::Policy,
            StatusCode::GONE if says("deleted") => Self::Deleted,
            StatusCode::GONE => Self::IssuesOff,
            StatusCode::NOT_FOUND => Self::NotFound,
            _ => return None,
        })
    }

    pub(crate) fn cure(self, destination: &super::Destination) -> &'static str {
        let is_issue = matches!(destination, super::Destination::Issue(_));
        match self {
            Self::Permission if is_issue => "The job needs `issues: write`.",
            Self::Permission => {
                "The job needs `pull-requests: write`, which a pull request from a fork never gets."
            }
            Self::Locked => "Unlock the conversation.",
            Self::Full => "It has as many comments as GitHub allows, so open another.",
            Self::Archived => "Unarchive the repository, or publish to another.",
            Self::Policy => {
                "Check that the token may write here, and that the organisation's single sign-on \
                 and its list of addresses admit it."
            }
            Self::IssuesOff => {
                "Turn issues on in the repository's settings, or pass `--post none`."
            }
            Self::Deleted => "It was deleted during the run, so run the job again.",
            Self::NotFound if is_issue => {
                "Check GITHUB_REPOSITORY, and that the token may see that repository."
            }
            Self::NotFound => {
                "Check the pull request's number and GITHUB_REPOSITORY, and that the token may \
                 see that repository."
            }
        }
    }
}
