//! Signs of life between venues, standing in for a home that shows none, and moving the host.

use stackchan_protocol::{
    Alive, FromRoom, GrantChange, HostType, ParticipantId, ParticipantState, Phase, ToRoom, text,
};

use crate::{
    Effect, Millis,
    federation::venues::OFFLINE_AFTER,
    host::{
        Host,
        course::{Cause, Course},
    },
    replies::reply,
    roster::member::Member,
    scene::Scene,
    step::Step,
};
/// What arrives older than this, or of unknown age, is history.
pub(crate) const FRESH: u64 = 15_000;

/// A venue that holds a turn shows a sign of life this often.
const ALIVE_EVERY: Millis = 5_000;
/// A follower hosts its own agents after this much silence.
const STAND_IN_AFTER: Millis = 12_000;

/// How long a venue that was asked to host waits for the room to say that it does.
const HANDOVER_WAIT: Millis = 10_000;

/// Notes that something has come from the news's venue. Returns whether it is fresh.
pub(crate) fn note_arrival(
    scene: &mut Scene,
    course: &mut Course,
    now: Millis,
    news: &FromRoom,
    age: Option<u64>,
) -> bool {
    let venue = match news {
        FromRoom::View { .. } | FromRoom::Command { .. } | FromRoom::Redacted { .. } | FromRoom::Invited { .. } => None,
        FromRoom::Event { venue, .. } => venue.clone(),
        FromRoom::Decision { .. } => scene.venues.home().cloned(),
        FromRoom::Alive { venue, .. } => Some(venue.clone()),
    };
    let is_fresh = age.is_some_and(|age| age <= FRESH + scene.pace.slack_of(venue.as_ref()));
    match &venue {
        Some(venue) if is_fresh => note_heard(scene, course, now, venue),
        Some(venue) => scene.venues.probe(venue),
        None => {}
    }
    is_fresh
}

pub(crate) fn hear_alive(
    scene: &mut Scene,
    host: &mut Host,
    now: Millis,
    venue: &ParticipantId,
    alive: &Alive,
    is_fresh: bool,
) {
    let is_owed_an_answer = owes_a_sign(scene, now, venue, alive);
    scene.venues.hear_alive(venue, alive, is_owed_an_answer);
    if scene.venues.home() == Some(venue) {
        scene.roster.hear_grants_of_home(&alive.grants);
    }
    for returned in scene.roster.hear_states(venue, &alive.unavailable) {
        host.turns.retry(&returned);
    }
    if is_fresh && scene.venues.is_home() && is_owed_an_answer {
        host.course.remind();
    }
}

/// Its lines come but it hosts itself, so it has not had the last decision, and may never take a turn that it was given.
pub(crate) fn answer_stand_in(scene: &Scene, course: &mut Course, now: Millis, venue: Option<&ParticipantId>) {
    let is_overdue = course.open().is_some_and(|open| now >= open.since + OFFLINE_AFTER + scene.pace.slack_of(venue));
    if venue.is_some() && awaited_venue(scene, course) == venue && is_overdue {
        course.give_up_turn();
        course.owe_a_decision(Cause::Timeout);
    }
    course.remind();
}

/// `held_since` is when an agent here got the turn that it holds. Returns whether a sign was due.
pub(crate) fn keep_alive(
    scene: &mut Scene,
    course: &Course,
    step: &mut Step,
    held_since: Option<Millis>,
    has_stage: bool,
) -> bool {
    if scene.venues.is_home() {
        scene.venues.give_out_series(scene.roster.iter().filter_map(Member::venue_host));
    }
    if !scene.venues.is_linked() || course.has_ended() {
        return false;
    }
    let alive = sign_of_life(scene, has_stage);
    // Nobody listens for it in a room with no other venue.
    let has_company = !scene.venues.is_home() || scene.roster.has_others();
    // Under a rate limit it must leave room for the line.
    let every = ALIVE_EVERY + 2 * scene.pace.of(&ParticipantId::host());
    let is_awaited = has_company && !scene.venues.standing_in();
    let is_due = scene.venues.has_news_in(&alive)
        || (is_awaited && held_since.is_some_and(|since| step.reached(since.max(scene.venues.last_sent()) + every)));
    if !is_due {
        return false;
    }
    let alive = scene.venues.tell(alive);
    if has_company {
        scene.venues.note_sent(step.now);
        scene.pace.note_sent();
        step.push(Effect::Alive(alive));
    }
    true
}

/// For a follower with no turn in hand. Returns whether it has begun to stand in.
pub(crate) fn watch_home(scene: &mut Scene, course: &mut Course, step: &mut Step) -> bool {
    let is_owed_a_decision = match course.phase() {
        Phase::Talking => true,
        Phase::Waiting => scene.venues.has_newcomer(),
        Phase::Resting | Phase::Paused | Phase::Ended => false,
    };
    let charter = scene.charter();
    let anyone_may_host =
        charter.members.is_empty() && matches!(charter.host.kind, HostType::Policy | HostType::SystemVoice);
    if !is_owed_a_decision || !anyone_may_host || scene.roster.connected().next().is_none() {
        return false;
    }
    let patience = STAND_IN_AFTER + scene.slack_of_home() + scene.pace.slack_of(awaited_venue(scene, course));
    if !scene.pace.sent_by().is_some_and(|sent_by| step.reached(sent_by.max(scene.venues.last_sign()) + patience)) {
        return false;
    }
    scene.venues.stand_in();
    course.give_up_turn();
    course.set_due(Some(Cause::Timeout));
    true
}

/// Every venue passes the wish on, since any of them may be the one that has the power to write it down.
pub(crate) fn move_host(scene: &mut Scene, step: &mut Step, venue: ParticipantId) {
    scene.venues.set_asked_to_host_at((venue == ParticipantId::host()).then_some(step.now));
    scene.publish(step, ToRoom::MoveHost { venue });
}

/// The venue that was asked to host says how that has gone. Returns whether it did.
pub(crate) fn watch_handover(scene: &mut Scene, step: &mut Step) -> bool {
    let Some(asked_at) = scene.venues.asked_to_host_at() else { return false };
    let venue = scene.venue_name(&ParticipantId::host());
    let outcome = if scene.venues.is_home() {
        text!("host-moved", venue)
    } else if step.reached(asked_at + HANDOVER_WAIT + scene.slack_of_home()) {
        text!("host-not-moved", venue)
    } else {
        return false;
    };
    scene.venues.set_asked_to_host_at(None);
    let notice = scene.new_notice(step, &outcome);
    reply(scene, step, notice);
    true
}

/// `None` for one that can speak.
pub(crate) fn unavailability(scene: &Scene, member: &Member) -> Option<ParticipantState> {
    if !scene.is_reachable(member) {
        Some(ParticipantState::Offline)
    } else if scene.is_muted(member) {
        Some(ParticipantState::Muted)
    } else {
        None
    }
}

fn note_heard(scene: &mut Scene, course: &mut Course, now: Millis, venue: &ParticipantId) {
    let is_home = scene.venues.home() == Some(venue);
    if is_home || awaited_venue(scene, course) == Some(venue) {
        scene.venues.expect_decision(now.max(scene.venues.last_sign()));
    }
    if is_home || scene.roster.has_venue(venue) {
        scene.venues.note_heard(now, venue);
    }
    if scene.venues.find_again(venue) {
        course.remind();
    }
}

/// Under a rate limit, what has just been sent is answer enough, or asking again and again would starve the talk.
fn owes_a_sign(scene: &Scene, now: Millis, venue: &ParticipantId, alive: &Alive) -> bool {
    let is_known = scene.roster.has_venue(venue) || scene.venues.home() == Some(venue);
    let own = ParticipantId::host();
    alive.lost.contains(&own)
        && (scene.pace.of(&own) == 0 || (is_known && now >= scene.venues.last_sent() + scene.pace.slack_of(Some(&own))))
}

fn sign_of_life(scene: &Scene, has_stage: bool) -> Alive {
    let unavailable =
        scene.roster.local().filter_map(|member| Some((member.id.clone(), unavailability(scene, member)?)));
    let mut alive = Alive { unavailable: unavailable.collect(), has_stage, ..Alive::default() };
    if scene.venues.is_home() {
        let changed = scene.roster.iter().filter(|member| member.grant != GrantChange::default() && !member.is_local());
        alive.grants = changed.map(|member| (member.id.clone(), member.grant)).collect();
        alive.series = scene.venues.series().to_vec();
    }
    alive
}

fn awaited_venue<'a>(scene: &'a Scene, course: &Course) -> Option<&'a ParticipantId> {
    scene.roster.get(&course.open()?.speaker)?.venue_host()
}
