//! `requests` and `trace`.

use std::time::Duration;

use anyhow::{Context, Result};
use stackchan_conversation::{Control, RequestStatus};
use stackchan_gateway::api::{Command, Query, TracedRequest};
use stackchan_protocol::{ConversationEvent, ConversationId, RequestId, RequestMove, shorten, wire_name};

use crate::{
    operator_client::GatewayArg,
    process::{printable, say},
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(value_name = "MOVE", requires = "request", value_parser = parse_move)]
    action: Option<RequestMove>,
    #[arg(value_parser = parse_id)]
    request: Option<RequestId>,
    text: Option<String>,
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub(crate) struct TraceArgs {
    #[arg(value_parser = parse_id)]
    request: RequestId,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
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
        eprintln!("{}", words!("cli-requests-none"));
    }
    for request in &requests {
        if json {
            say(serde_json::to_string(request)?)?;
        } else {
            let content = request.events.first().map(content_of).unwrap_or_default();
            say(printable(&format!("{}: {}", headline(&request.status), shorten(&content, 60))))?;
            if let Some(next) = next_step(&request.status) {
                say(printable(&format!("  {next}")))?;
            }
        }
    }
    Ok(())
}

pub(crate) async fn trace(args: TraceArgs) -> Result<()> {
    let Common { conversation, json, gateway } = args.common;
    let found = gateway.connect()?.requests(&Query::Trace { conversation, request: args.request }).await?;
    let request: &TracedRequest = found.first().with_context(|| words!("cli-requests-none-sent"))?;
    if json {
        return say(serde_json::to_string(request)?);
    }
    let moves = request.status.moves.iter().zip(&request.events).map(|(made, event)| {
        let void = if made.counts { String::new() } else { format!(" {}", words!("cli-requests-void")) };
        format!("  {:<8}  {}{void}: {}", wire_name(&made.action), made.by.name, content_of(event))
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
    let who =
        request.waits_for.as_ref().map_or_else(|| words!("cli-requests-a-person"), |party| party.name.to_string());
    let moves = request.next_moves.iter().map(wire_name).collect::<Vec<_>>().join(", ");
    let waiting = if request.is_away {
        words!("cli-requests-waits-away", who, moves)
    } else {
        words!("cli-requests-waits", who, moves)
    };
    let mut parts = vec![waiting];
    if request.received {
        parts.push(words!("cli-requests-received"));
    }
    if let Some(millis) = request.due_in_ms {
        let time = humantime::format_duration(Duration::from_secs(millis.unsigned_abs() / 1000));
        parts.push(if millis <= 0 { words!("cli-requests-overdue", time) } else { words!("cli-requests-due", time) });
    }
    Some(parts.join("; "))
}

fn content_of(event: &Option<ConversationEvent>) -> String {
    let Some(event) = event.as_ref().filter(|event| !event.content.is_null()) else { return String::new() };
    event.content.as_str().map_or_else(|| event.content.to_string(), str::to_owned)
}

fn parse_id(text: &str) -> Result<RequestId> {
    RequestId::from_typed(text).with_context(|| words!("cli-requests-bad-number"))
}

fn parse_move(text: &str) -> Result<RequestMove> {
    Ok(serde_json::from_value(text.into())?)
}
