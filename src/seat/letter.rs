//! What `send` takes, at the command line and as a tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use stackchan_gateway::api::{ApiError, ApiErrorCode, Letter};
use stackchan_protocol::{Intent, RequestId, RequestRef};

use crate::words::words;

// The comments on the fields are the MCP tool's schema. `--help` takes its own from the catalogue.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LetterArgs {
    /// What to say
    #[arg(default_value = "", hide_default_value = true)]
    pub(crate) text: String,
    /// A judge's result ends the conversation. A request gets a number, and needs `to` or `mention`
    #[arg(long = "type", value_name = "TYPE", default_value = "note")]
    #[serde(rename = "type")]
    kind: Kind,
    /// Make it private to this member, which needs no turn
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Address this member in public
    #[arg(long, value_name = "NAME")]
    mention: Option<String>,
    /// Let your turn go, with nothing said
    #[arg(long)]
    pass: bool,
    /// Move a request: approve, reject, start, complete, revert, fail, resubmit, withdraw or handoff
    #[arg(long = "move", value_name = "MOVE")]
    #[serde(rename = "move")]
    action: Option<String>,
    /// The request to move, such as R-001
    #[arg(long, value_name = "NUMBER")]
    request: Option<String>,
    /// A new request's kind, which the charter's approvals go by
    #[arg(long = "kind", value_name = "KIND")]
    #[serde(rename = "kind")]
    request_kind: Option<String>,
    /// The tool whose use a new request asks for
    #[arg(long)]
    tool: Option<String>,
    /// How long a new request may take, such as 10min
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,
    /// Send one message for this id, however often it is tried
    #[arg(long)]
    id: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Kind {
    #[default]
    Note,
    Question,
    Answer,
    Result,
    Request,
}

impl LetterArgs {
    pub(super) fn into_letter(self) -> Result<Letter, ApiError> {
        self.checked().map_err(|message| ApiError { code: ApiErrorCode::BadRequest, message, reason: None })
    }

    fn checked(self) -> Result<Letter, String> {
        let request = self.request()?;
        if self.to.is_some() && self.mention.is_some() {
            return Err(words!("cli-seat-to-and-mention"));
        }
        if self.pass && (request.is_some() || self.to.is_some() || !self.text.is_empty()) {
            return Err(words!("cli-seat-pass-with-more"));
        }
        let intent = match self.kind {
            _ if request.is_some() || self.pass => None,
            Kind::Question => Some(Intent::Question),
            Kind::Answer => Some(Intent::Answer),
            Kind::Result => Some(Intent::Result),
            Kind::Note | Kind::Request => Some(Intent::Note),
        };
        let id = self.id.map(|id| id.parse().map_err(|why| format!("{why}"))).transpose()?;
        Ok(Letter { text: self.text, intent, to: self.to, mention: self.mention, request, pass: self.pass, id })
    }

    fn request(&self) -> Result<Option<RequestRef>, String> {
        let mut request = RequestRef::default();
        request.kind = self.request_kind.clone();
        request.tool = self.tool.clone();
        let deadline = self.deadline.as_deref().map(humantime::parse_duration).transpose();
        request.deadline_ms = deadline.map_err(|why| format!("deadline: {why}"))?.map(|span| span.as_millis() as u64);
        match (&self.action, &self.request, self.kind) {
            (Some(action), Some(number), _) => {
                request.id = Some(
                    RequestId::from_typed(number)
                        .ok_or_else(|| words!("cli-seat-bad-number", number = format!("{number:?}")))?,
                );
                request.action =
                    Some(serde_json::from_value(action.as_str().into()).map_err(|why| format!("move: {why}"))?);
            }
            (None, None, Kind::Request) => {}
            (None, None, _) if request == RequestRef::default() => return Ok(None),
            (None, None, _) => return Err(words!("cli-seat-needs-type-request")),
            _ => return Err(words!("cli-seat-move-needs-number")),
        }
        Ok(Some(request))
    }
}
