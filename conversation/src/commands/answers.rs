//! The host's replies to commands.

use stackchan_protocol::{
    HostDecision, Language, ParticipantId, ParticipantState, Phase, ReasonCode, RoomVenue, Text, text,
};

use super::table::Query;
use crate::{
    Actor, Command, Control, Millis, RequestStatus,
    roster::member::Member,
    scene::Scene,
    status::{Overview, request_status},
    text::wording::{one_under_another, request_state},
};
/// Keeps a reply within an event, and within a phone's screen or two.
const MOST_LISTED: usize = 30;

pub(super) fn answer(overview: &Overview, query: Query, now: Millis, language: Language) -> String {
    let scene = overview.scene;
    let lines = match query {
        Query::Help => help(language),
        Query::Summary => summary(scene, now),
        Query::Who => listed(who(overview), text!("answer-nobody")),
        Query::Status => status(overview, now),
        Query::Why => listed(why(scene), text!("answer-no-turns")),
        Query::Requests => listed(public_requests(scene, now).map(request).collect(), text!("answer-no-requests")),
    };
    one_under_another(language, &lines)
}

pub(super) fn which_venue(scene: &Scene, language: Language, is_ambiguous: bool) -> String {
    let choice = |venue: &RoomVenue| {
        let name = if is_ambiguous && venue.host != ParticipantId::host() { venue.host.as_str() } else { &venue.name };
        Text::verbatim(format!("!sc host {name}"))
    };
    let mut lines = vec![text!("answer-which-venue")];
    lines.extend(listed(scene.pace.venues().iter().map(choice).collect(), Text::verbatim("")));
    one_under_another(language, &lines)
}

/// `None` where the room sees the result anyway.
pub(super) fn done(control: &Control, name: &str) -> Option<Text> {
    Some(match control {
        Control::Mute { .. } => text!("answer-muted", name),
        Control::Unmute { .. } => text!("answer-unmuted", name),
        Control::Allow { .. } => text!("answer-allowed", name),
        Control::Disallow { .. } => text!("answer-disallowed", name),
        Control::Topic { .. } => text!("answer-topic-changed"),
        Control::Start | Control::Reopen => text!("answer-started"),
        Control::MoveRequest { request, .. } => text!("answer-moved", request),
        Control::Pause
        | Control::Stop
        | Control::Skip
        | Control::End
        | Control::Next { .. }
        | Control::Grant { .. }
        | Control::Say { .. } => return None,
    })
}

fn help(language: Language) -> Vec<Text> {
    let describe =
        |command: &Command| Some(text!("answer-help-line", form = command.form_in(language), help = command.help()?));
    // Most requests wait for a moderator.
    let is_for_all = |command: &&Command| command.allows(Actor::Person) && !command.is_a_move();
    let (for_all, for_moderators): (Vec<_>, Vec<_>) = Command::all_for(Actor::Moderator).partition(is_for_all);
    let mut lines = vec![text!("answer-help")];
    lines.extend(for_all.into_iter().filter_map(describe));
    lines.push(text!("answer-help-moderators"));
    lines.extend(for_moderators.into_iter().filter_map(describe));
    lines.push(text!("answer-help-poll"));
    lines.push(text!("answer-help-other-language"));
    lines
}

fn summary(scene: &Scene, now: Millis) -> Vec<Text> {
    let mut lines = scene.digest.tell();
    let count = public_requests(scene, now).count();
    lines.extend((count > 0).then(|| text!("answer-summary-requests", count)));
    lines
}

fn who(overview: &Overview) -> Vec<Text> {
    let scene = overview.scene;
    let describe = |member: &Member| {
        let venue = scene.venue_of(member).unwrap_or_else(|| scene.venue_name(&ParticipantId::host()).to_owned());
        let seat = member.seat.as_ref().map(|seat| format!(" [{seat}]")).unwrap_or_default();
        let robot = format!("{} ({venue}){seat}", member.card.display_name);
        let state =
            if overview.is_thinking(member) { text!("answer-thinking") } else { state(overview.state_of(member)) };
        text!("answer-robot", robot, state)
    };
    scene.roster.iter().map(describe).collect()
}

fn status(Overview { scene, host, .. }: &Overview, now: Millis) -> Vec<Text> {
    let phase = phase(host.course.phase());
    let home = scene.venue_name(&ParticipantId::host());
    let all = scene.roster.iter().count();
    let connected = scene.roster.iter().filter(|member| scene.is_reachable(member)).count();
    let requests = public_requests(scene, now).count();
    let mut lines = vec![text!("answer-status", phase, home, connected, all, requests)];
    lines.extend(host.topics.current().map(|topic| text!("answer-topic", topic)));
    for venue in scene.pace.venues().iter().filter(|venue| venue.pace_ms > 0).take(MOST_LISTED) {
        let seconds = venue.pace_ms as f64 / 1000.0;
        lines.push(text!("answer-paced", seconds, name = venue.name));
    }
    lines
}

/// The last three turns, and the silence if there is one now.
fn why(scene: &Scene) -> Vec<Text> {
    let explain = |decision: &HostDecision| {
        let name = &decision.selected_speaker.as_ref()?.name;
        Some(text!("answer-turn", name, reason = reason(decision.reason_code)))
    };
    let mut lines: Vec<_> = scene.recent.decisions().filter_map(explain).take(3).collect();
    lines.reverse();
    let silence = scene.recent.decisions().next().filter(|decision| decision.selected_speaker.is_none());
    lines.extend(silence.and_then(|decision| decision.visible_utterance.as_ref()).map(Text::verbatim));
    lines
}

/// The open ones that the whole room may know of.
fn public_requests(scene: &Scene, now: Millis) -> impl Iterator<Item = RequestStatus> {
    let public = scene
        .requests
        .iter()
        .filter(|request| request.standing().is_some_and(|it| !it.opening.private && !it.is_closed()));
    public.filter_map(move |request| request_status(scene, now, request))
}

fn request(request: RequestStatus) -> Text {
    let RequestStatus { id, from, to, .. } = &request;
    let kind = request.kind.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
    let next = match &request.waits_for {
        Some(party) => text!("answer-waits-for", name = party.name),
        None => text!("answer-needs-approval", id),
    };
    let parties = format!("{id}{kind} {} → {}", from.name, to.name);
    text!("answer-request", parties, next, state = request_state(request.state))
}

fn listed(mut lines: Vec<Text>, if_empty: Text) -> Vec<Text> {
    if lines.len() > MOST_LISTED {
        let more = lines.split_off(MOST_LISTED).len();
        lines.push(Text::verbatim(format!("… +{more}")));
    }
    if lines.is_empty() { vec![if_empty] } else { lines }
}

fn state(state: ParticipantState) -> Text {
    match state {
        ParticipantState::Available => text!("answer-available"),
        ParticipantState::Speaking => text!("answer-speaking"),
        ParticipantState::Listening => text!("answer-listening"),
        ParticipantState::Muted => text!("answer-is-muted"),
        ParticipantState::Offline => text!("answer-offline"),
    }
}

fn phase(phase: Phase) -> Text {
    match phase {
        Phase::Talking => text!("answer-talking"),
        Phase::Waiting => text!("answer-waiting"),
        Phase::Resting => text!("answer-resting"),
        Phase::Paused => text!("answer-paused"),
        Phase::Ended => text!("answer-ended"),
    }
}

fn reason(reason: ReasonCode) -> Text {
    match reason {
        ReasonCode::ExplicitAddress => text!("answer-why-addressed"),
        ReasonCode::OpenQuestion => text!("answer-why-open"),
        ReasonCode::RoleMatch => text!("answer-why-role"),
        ReasonCode::CapabilityMatch => text!("answer-why-bid"),
        ReasonCode::TopicPlan => text!("answer-why-plan"),
        ReasonCode::SafetyFallback => text!("answer-why-safety"),
        ReasonCode::ManualOverride => text!("answer-why-picked"),
        ReasonCode::RaisedHand => text!("answer-why-hand"),
        ReasonCode::Timeout => text!("answer-why-timeout"),
        ReasonCode::LongestSilent | ReasonCode::Resting | _ => text!("answer-why-silent"),
    }
}
