use anyhow::Result;
use stackchan_gateway::api::{ConversationStatus, DeviceState, LinkStatus, VenueStatus};
use stackchan_protocol::{ConversationId, wire_name};

use crate::{
    operator_client::GatewayArg,
    process::{printable, say},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print the operator API's answer as it is
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let status = args.gateway.connect()?.status().await?;
    if args.json {
        return say(serde_json::to_string(&status)?);
    }
    describe(&status).iter().try_for_each(|line| say(printable(line)))
}

fn describe(status: &VenueStatus) -> Vec<String> {
    let mut lines =
        vec![format!("Venue {}{}", status.venue, if status.link.is_none() { ", on the LAN only" } else { "" })];
    lines.extend(status.link.iter().flat_map(describe_link));
    lines.extend(status.silenced.then(|| "  silenced, until: silence --off".to_owned()));
    let pending = status.devices.iter().filter(|device| device.state == DeviceState::Pending);
    lines.extend(pending.map(|device| format!("  {} waits for: robots approve {}", device.name, device.agent)));
    for device in &status.devices {
        lines.extend(device.problem.iter().map(|problem| format!("  {}: {problem}", device.name)));
    }
    lines.extend(status.conversations.iter().flat_map(describe_conversation));
    lines
}

fn describe_link(link: &LinkStatus) -> Vec<String> {
    let state = if link.up { "up" } else { link.problem.as_deref().unwrap_or("connecting") };
    let mut lines = vec![format!("  link: {state}")];
    lines.extend(link.host_user.iter().map(|user| format!("  host user: {user}")));
    lines.extend(link.homeserver_problem.iter().map(|problem| format!("  homeserver: {problem}")));
    lines.extend((link.queued > 0).then(|| format!("  messages that wait for the appservice: {}", link.queued)));
    lines.extend((link.not_sent > 0).then(|| format!("  messages that found the outbox full: {}", link.not_sent)));
    lines.extend(link.dormant_rooms.iter().map(|(id, room)| format!("  {}", describe_dormant(id, room))));
    let awaited = link.awaited_rooms.iter();
    lines.extend(awaited.map(|(room, why)| format!("  not yet in {room}: {}", why.as_deref().unwrap_or("trying"))));
    lines
}

fn describe_conversation(ConversationStatus { talk, room, .. }: &ConversationStatus) -> Vec<String> {
    let hushed = if talk.hushed { ", silenced here" } else { "" };
    let mut lines =
        vec![format!("Conversation {}: {} ({}{hushed})", talk.id, wire_name(&talk.phase), wire_name(&talk.hosting))];
    if let Some(room) = room {
        lines.extend(room.alias.iter().chain(&room.id).map(|name| format!("  room: {name}")));
        lines.extend(room.is_encrypted.then(|| "  end-to-end encrypted".to_owned()));
        lines.extend(room.problem.iter().map(|problem| format!("  problem: {problem}")));
    }
    lines.extend(talk.topic.iter().map(|topic| format!("  topic: {topic}")));
    lines.extend(talk.last_decision.iter().map(|decision| {
        let speaker = decision.selected_speaker.as_ref().map(|speaker| &speaker.name);
        let what = speaker.or(decision.visible_utterance.as_ref()).cloned().unwrap_or_default();
        format!("  last decision: {what} ({})", wire_name(&decision.reason_code))
    }));
    lines.extend(talk.agents.iter().map(|agent| {
        let seat = agent.seat.as_ref().map(|seat| format!(" as {seat}")).unwrap_or_default();
        let venue = agent.venue.as_ref().map(|venue| format!(" at {venue}")).unwrap_or_default();
        format!("  {:<9}  {}{seat}{venue}", wire_name(&agent.state), agent.participant.name)
    }));
    lines.extend(talk.agents.iter().filter(|agent| agent.awaits_a_yes).map(|agent| {
        let wish =
            agent.claimed_seat.as_ref().map_or("long turns or a tool".to_owned(), |seat| format!("the seat {seat}"));
        format!("  {} asks for {wish}; `talk allow` or `talk disallow` answers", agent.participant.name)
    }));
    lines
}

pub(super) fn describe_dormant(id: &ConversationId, room: &str) -> String {
    format!(
        "the venue is in {room} but does not run {id}; start with its --follow or --charter again, or run: unfollow {id}"
    )
}
