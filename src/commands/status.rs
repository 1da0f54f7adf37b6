use anyhow::Result;
use jiff::{Timestamp, tz::TimeZone};
use stackchan_gateway::api::{ConversationStatus, DeviceState, LinkStatus, VenueStatus};
use stackchan_link::{Carrier, Way};
use stackchan_protocol::{ConversationId, wire_name};

use crate::{
    operator_client::GatewayArg,
    process::{printable, say},
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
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
    let (heading, mut details) = match &status.link {
        Some(link) => (words!("cli-status-venue", venue = status.venue), describe_link(link)),
        None => (words!("cli-status-venue-on-lan", venue = status.venue), Vec::new()),
    };
    if status.silenced {
        details.push(words!("cli-status-silenced"));
    }
    for device in status.devices.iter().filter(|device| device.state == DeviceState::Pending) {
        details.push(words!("cli-status-pending", name = device.name, agent = device.agent));
    }
    for device in &status.devices {
        if let Some(problem) = &device.problem {
            details.push(format!("{}: {problem}", device.name));
        }
    }
    let mut lines = section(heading, &details);
    lines.extend(status.conversations.iter().flat_map(describe_conversation));
    lines
}

fn describe_link(link: &LinkStatus) -> Vec<String> {
    let state = if link.up {
        words!("cli-status-link-up")
    } else {
        link.problem.clone().unwrap_or_else(|| words!("cli-status-link-connecting"))
    };
    let mut details = vec![words!("cli-status-link", state)];
    if let Some(user) = &link.host_user {
        details.push(words!("cli-status-host-user", user));
    }
    if let Some(problem) = &link.homeserver_problem {
        details.push(words!("cli-status-homeserver", problem));
    }
    if link.queued > 0 {
        details.push(words!("cli-status-queued", count = link.queued));
    }
    if link.not_sent > 0 {
        details.push(words!("cli-status-not-sent", count = link.not_sent));
    }
    details.extend(link.dormant_rooms.iter().map(|(id, room)| describe_dormant(id, room)));
    for (room, why) in &link.awaited_rooms {
        let why = why.clone().unwrap_or_else(|| words!("cli-status-trying"));
        details.push(words!("cli-status-awaited-room", room, why));
    }
    details
}

fn describe_conversation(conversation: &ConversationStatus) -> Vec<String> {
    let ConversationStatus { talk, room, .. } = conversation;
    let phase = wire_name(&talk.phase);
    let hosting = wire_name(&talk.hosting);
    let heading = if talk.hushed {
        words!("cli-status-conversation-hushed", id = talk.id, phase, hosting)
    } else {
        words!("cli-status-conversation", id = talk.id, phase, hosting)
    };
    let mut details = Vec::new();
    if let Some(room) = room {
        details.extend(room.alias.iter().chain(&room.id).map(|name| words!("cli-status-room", name)));
        if room.is_encrypted {
            details.push(words!("cli-status-encrypted"));
        }
        if let Some(problem) = &room.problem {
            details.push(words!("cli-status-problem", problem));
        }
    }
    details.extend(conversation.way.iter().flat_map(describe_way));
    details.extend(describe_guests(conversation));
    if let Some(topic) = &talk.topic {
        details.push(words!("cli-status-topic", topic));
    }
    if let Some(decision) = &talk.last_decision {
        let speaker = decision.selected_speaker.as_ref().map(|speaker| &speaker.name);
        let what = speaker.or(decision.visible_utterance.as_ref()).cloned().unwrap_or_default();
        details.push(words!("cli-status-last-decision", what, reason = wire_name(&decision.reason_code)));
    }
    for agent in &talk.agents {
        let mut who = agent.participant.name.clone();
        if let Some(seat) = &agent.seat {
            who = words!("cli-status-in-seat", who, seat);
        }
        if let Some(venue) = &agent.venue {
            who = words!("cli-status-at-venue", who, venue);
        }
        let state = if agent.is_thinking { "thinking".to_owned() } else { wire_name(&agent.state) };
        details.push(format!("{state:<9}  {who}"));
    }
    for agent in talk.agents.iter().filter(|agent| agent.awaits_a_yes) {
        let wish = match &agent.claimed_seat {
            Some(seat) => words!("cli-status-wish-seat", seat),
            None => words!("cli-status-wish-powers"),
        };
        details.push(words!("cli-status-wish", name = agent.participant.name, wish));
    }
    section(heading, &details)
}

fn describe_way(way: &Way) -> Vec<String> {
    let mut details = Vec::new();
    match (&way.why, way.delay_ms) {
        (Some(why), _) if way.is_paced => details.push(words!("cli-status-by-room-paced", why)),
        (Some(why), _) => details.push(words!("cli-status-by-room", why)),
        _ if way.by != Carrier::Lane => {}
        (None, Some(delay)) => details.push(words!("cli-status-by-lane-in", delay)),
        (None, None) => details.push(words!("cli-status-by-lane")),
    }
    details.extend(way.silent.iter().map(|venue| words!("cli-status-silent-on-lane", venue)));
    details
}

fn describe_guests(ConversationStatus { links, knocks, private_waiting, .. }: &ConversationStatus) -> Vec<String> {
    let mut details = Vec::new();
    if *private_waiting > 0 {
        details.push(words!("cli-status-private-waiting", count = private_waiting));
    }
    for link in links {
        let until = local_time(link.expires_unix_ms);
        details.push(words!("cli-status-open-link", id = link.id, until, count = link.admitted.len()));
    }
    for knocker in knocks {
        // A Matrix ID may hold anything, and this is meant to be pasted into a shell.
        let quoted = shlex::try_quote(&knocker.user).unwrap_or_default();
        details.push(words!("cli-status-knock", user = knocker.user, quoted));
        if knocker.has_a_spent_link {
            details.push(format!("  {}", words!("cli-status-spent-link")));
        }
    }
    details
}

pub(super) fn local_time(unix_ms: u64) -> String {
    let time = Timestamp::from_millisecond(unix_ms as i64).unwrap_or(Timestamp::MAX);
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn section(heading: String, details: &[String]) -> Vec<String> {
    let mut lines = vec![heading];
    lines.extend(details.iter().map(|detail| format!("  {detail}")));
    lines
}

pub(super) fn describe_dormant(id: &ConversationId, room: &str) -> String {
    words!("cli-status-dormant-room", room, id)
}
