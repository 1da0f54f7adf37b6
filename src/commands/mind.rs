//! `prompt` and `memory`: what a robot's model is told, and what its ghost remembers.

use anyhow::{Result, ensure};
use stackchan_adapters::Template;
use stackchan_gateway::api::Command;
use stackchan_protocol::Language;

use super::robots::find;
use crate::{
    operator_client::GatewayArg,
    process::{printable, say},
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct PromptArgs {
    robot: Option<String>,
    #[arg(long, conflicts_with = "robot", value_parser = ["en", "ja"])]
    language: Option<String>,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Args)]
pub(crate) struct MemoryArgs {
    robot: String,
    #[arg(long)]
    erase: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn prompt(PromptArgs { robot, language, gateway }: PromptArgs) -> Result<()> {
    let Some(robot) = robot else {
        return say(
            Template::usual_text(language.as_deref().map_or_else(crate::words::language, Language::of_tag)).trim_end()
        );
    };
    let client = gateway.connect()?;
    let messages = client.memory(find(&client.status().await?, &robot)?.agent.clone()).await?.last_prompt;
    ensure!(!messages.is_empty(), words!("cli-prompt-none", robot = printable(&robot)));
    for message in messages {
        say(format_args!("[{}]", message["role"].as_str().unwrap_or_default()))?;
        let calls = message.get("tool_calls").map(ToString::to_string);
        message["content"]
            .as_str()
            .unwrap_or_default()
            .lines()
            .chain(calls.as_deref())
            .try_for_each(|line| say(printable(line)))?;
    }
    Ok(())
}

pub(crate) async fn memory(MemoryArgs { robot, erase, gateway }: MemoryArgs) -> Result<()> {
    let client = gateway.connect()?;
    let agent = find(&client.status().await?, &robot)?.agent.clone();
    if erase {
        client.command(Command::EraseMemory { agent }).await?;
        return say(printable(&words!("cli-memory-erased", robot)));
    }
    let conversations = client.memory(agent).await?.conversations;
    if conversations.is_empty() {
        return say(printable(&words!("cli-memory-none", robot)));
    }
    for talk in conversations {
        say(printable(talk.conversation.as_str()))?;
        if let Some(summary) = talk.summary {
            say(printable(&format!("  {}", words!("cli-memory-summary", summary))))?;
        }
        if !talk.met.is_empty() {
            say(printable(&format!("  {}", words!("cli-memory-met", names = talk.met.join(", ")))))?;
        }
    }
    Ok(())
}
