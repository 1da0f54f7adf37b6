//! `requests` and `trace`.

use std::time::Duration;

use anyhow::{Context, Result};
use stackchan_conversation::{Control, RequestStatus};
use stackchan_gateway::api::{Command, Query, TracedRequest};
use stackchan_protocol::{ConversationEvent, ConversationId, RequestId, RequestMove, shorten, wire_name};

use crate::{
    operator_client::GatewayArg,
    process::{printable, say},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A move to make as a person: approve, reject or withdraw, or for a request to you also start, complete and fail
    #[arg(value_name = "MOVE", requires = "request", value_parser = parse_move)]
    action: Option<RequestMove>,
    #[arg(value_parser = parse_id)]
    request: Option<RequestId>,
    /// The reason, which a rejection needs
    text: Option<String>,
    /// List closed requests too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub(crate) struct TraceArgs {
    /// Such as R-001
    #[arg(value_parser = parse_id)]
    request: RequestId,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// [default: the first]
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    /// Print one request a line, as the operator API gives it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let Common { conversation, json, gateway } = args.common;
    let client = gateway.connect()?;
    if let Some((action, request)) = args.action.zip(args.request) {
        let control = Control::MoveRequest { request, action, text: args.text.unwrap_or_default() };
        return client.command(Command::Control { conversation, control }).await;
    }
    let requests = client.requests(&Query::Requests { conversation, all: args.all }).await?;
    if requests.is_empty() {
        eprintln!("No request is open.");
    }
    for request in &requests {
        if json {
            say(serde_json::to_string(request)?)?;
        } else {
            let words = request.events.first().map(words).unwrap_or_default();
            say(printable(&format!("{}: {}", headline(&request.status), shorten(&words, 60))))?;
            next_step(&request.status).map_or(Ok(()), |next| say(printable(&format!("  {next}"))))?;
        }
    }
    Ok(())
}

pub(crate) async fn trace(args: TraceArgs) -> Result<()> {
    let Common { conversation, json, gateway } = args.common;
    let found = gateway.connect()?.requests(&Query::Trace { conversation, request: args.request }).await?;
    let request: &TracedRequest = found.first().context("the gateway sent no request")?;
    if json {
        return say(serde_json::to_string(request)?);
    }
    let moves = request.status.moves.iter().zip(&request.events).map(|(made, event)| {
        let void = if made.counts { "" } else { " (void: it crossed another move, or was not allowed)" };
        format!("  {:<8}  {}{void}: {}", wire_name(&made.action), made.by.name, words(event))
    });
    let mut lines = [headline(&request.status)].into_iter().chain(moves).chain(next_step(&request.status));
    lines.try_for_each(|line| say(printable(&line)))
}

fn headline(request: &RequestStatus) -> String {
    let about: String = request.kind.iter().chain(&request.tool).map(|name| format!(" [{name}]")).collect();
    format!("{} {}{about} {} → {}", request.id, wire_name(&request.state), request.from.name, request.to.name)
}

fn next_step(request: &RequestStatus) -> Option<String> {
    if request.closed {
        return None;
    }
    let who = request.waits_for.as_ref().map_or("a person", |party| &party.name);
    let moves: Vec<_> = request.next_moves.iter().map(wire_name).collect();
    let away = if request.is_away { ", who is AWAY" } else { "" };
    let received = if request.received { "; received" } else { "" };
    let due = request.due_in_ms.map(|millis| {
        let time = humantime::format_duration(Duration::from_secs(millis.unsigned_abs() / 1000));
        if millis <= 0 { format!("; OVERDUE by {time}") } else { format!("; due in {time}") }
    });
    Some(format!("waits for {who}{away}: {}{received}{}", moves.join(", "), due.unwrap_or_default()))
}

fn words(event: &Option<ConversationEvent>) -> String {
    let Some(event) = event.as_ref().filter(|event| !event.content.is_null()) else { return String::new() };
    event.content.as_str().map_or_else(|| event.content.to_string(), str::to_owned)
}

fn parse_id(text: &str) -> Result<RequestId> {
    RequestId::from_typed(text).context("a request's number looks like R-001")
}

fn parse_move(text: &str) -> Result<RequestMove> {
    Ok(serde_json::from_value(text.into())?)
}
