//! A seat as MCP tools, over standard input and output.

use std::time::Duration;

use anyhow::{Result, ensure};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use stackchan_gateway::api::Until;

use crate::seat::{Face, LetterArgs, Report, Seat, SeatArg};

const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Clients give up on a call after about 30 s, whatever the gateway does.
const LONGEST_CALL: Duration = Duration::from_secs(24);
const INSTRUCTIONS: &str = "You hold a seat in a conversation with other agents, robots and people. Call join first, \
                            and follow what it returns.";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    seat: SeatArg,
}

struct Tools(Seat);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Wait {
    /// Wait for a message from this member
    until_from: Option<String>,
    /// Wait until it is your turn
    my_turn: bool,
    /// Give up after this many seconds, at most 20
    timeout: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Log {
    /// Only the last so many messages
    last: Option<usize>,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    Tools(Seat::new(args.seat, Face::Tools)).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(vec![
            tool::<Nothing>(
                "join",
                "Take your seat, and get its briefing: purpose, rules, your brief, and how to play.",
            ),
            tool::<LetterArgs>(
                "send",
                "Speak in your turn, write to one member in private, or open or move a request.",
            ),
            tool::<Wait>(
                "wait",
                "Wait for a message or your turn, and get what is new. If it times out, call it again.",
            ),
            tool::<Nothing>("inbox", "Get what is new, without waiting, and mark it as received."),
            tool::<Log>("log", "Get the whole public history, with your own private messages."),
            tool::<Nothing>("leave", "Give up your seat."),
        ]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = tokio::time::timeout(LONGEST_CALL, self.call(&request.name, request.arguments.unwrap_or_default()));
        // A call that the client has given up on marks nothing as received.
        let Some(outcome) = context.ct.run_until_cancelled(call).await else {
            return Err(ErrorData::internal_error("cancelled", None));
        };
        let outcome =
            outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("no answer yet; make the same call again, which is safe")));
        let (mut report, is_error) = match outcome {
            Ok(Some(report)) => (report, false),
            Ok(None) => return Err(ErrorData::invalid_params(format!("there is no tool {}", request.name), None)),
            Err(error) => (Report::of_error(&error), true),
        };
        // If this fails the messages come again, which is better than not at all.
        let _ = tokio::time::timeout(Duration::from_millis(500), self.0.confirm(&mut report)).await;
        let mut result = CallToolResult::success(vec![ContentBlock::text(report.text)]);
        result.structured_content = Some(report.json);
        result.is_error = Some(is_error);
        Ok(result.into())
    }
}

impl Tools {
    async fn call(&self, name: &str, arguments: JsonObject) -> Result<Option<Report>> {
        let seat = &self.0;
        let report = match name {
            "join" => seat.join().await,
            "send" => seat.send(parse(arguments)?).await,
            "inbox" => seat.read(None, Duration::ZERO).await,
            "log" => seat.log(parse::<Log>(arguments)?.last).await,
            "leave" => seat.leave().await,
            "wait" => {
                let Wait { until_from, my_turn, timeout } = parse(arguments)?;
                ensure!(until_from.is_none() || !my_turn, "give until_from or my_turn, and not both");
                let until = until_from.map_or(if my_turn { Until::MyTurn } else { Until::News }, Until::From);
                let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                seat.read(Some(until), timeout.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT)).await
            }
            _ => return Ok(None),
        };
        report.map(Some)
    }
}

fn tool<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, JsonObject::new()).with_input_schema::<T>()
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    Ok(serde_json::from_value(arguments.into())?)
}
