//! Whom a line is addressed to, among those in the conversation.

use stackchan_protocol::{ConversationEvent, Intent, ParticipantId, ParticipantKind, ParticipantRef, limits};

use super::turns::Turns;
use crate::{
    Named, addressed,
    language::is_question,
    recent::{Address, How},
    roster::member::Member,
    scene::Scene,
};
/// The people of a large room whose names are looked for, after those who have spoken.
const MOST_PEOPLE: usize = 32;

/// By its targets, which mentions and replies have become; then by names in its text; then by roles.
pub(super) fn address_of(scene: &Scene, turns: &Turns, line: &ConversationEvent) -> Address {
    let text = line.text().unwrap_or_default();
    let can_be_addressed = |id: &ParticipantId| {
        *id != line.sender.id
            && scene.roster.get(id).is_some_and(|member| scene.grant_of(member).can_receive_directed_speech)
    };
    let (mut addressees, how) = match &line.targets[..] {
        [] => named_in(scene, turns, line, text),
        targets => (targets.to_vec(), How::ByName),
    };
    addressees.dedup();
    Address {
        person: addressees
            .iter()
            .find(|named| named.kind == ParticipantKind::Person && named.id != line.sender.id)
            .cloned(),
        agents: addressees.into_iter().map(|named| named.id).filter(can_be_addressed).collect(),
        how,
        is_question: line.intent == Some(Intent::Question) || is_question(text),
    }
}

/// Makes the targets of a person's line from the room tell whether it is for people alone. A mention of a person leaves
/// out the robots that the words call on, and a person who is called by name alone is no target yet.
pub(crate) fn complete_targets(scene: &Scene, turns: &Turns, line: &mut ConversationEvent) {
    let is_a_person = |named: &ParticipantRef| named.kind == ParticipantKind::Person;
    if !is_a_person(&line.sender) || !line.targets.iter().all(is_a_person) {
        return;
    }
    let (named, _) = named_in(scene, turns, line, line.text().unwrap_or_default());
    let (people, robots): (Vec<_>, Vec<_>) = named.into_iter().partition(is_a_person);
    if !line.targets.is_empty() {
        line.targets.extend(robots);
    } else if robots.is_empty() && line.event_id.as_str().starts_with('$') {
        // A visitor at a booth cannot know whose names the room has.
        line.targets = people;
    }
    line.targets.truncate(limits::TARGETS);
}

/// Whom a line with no targets is for: the person that it names, or else those whom its turn answers.
pub(crate) fn people_spoken_to(scene: &Scene, turns: &Turns, line: &ConversationEvent) -> Vec<ParticipantId> {
    if !line.is_line() || !line.targets.is_empty() {
        return Vec::new();
    }
    let answering = scene.recent.decision_behind(line).filter(|decision| !decision.answers.is_empty());
    let answered = answering.into_iter().flat_map(|decision| decision.target_participants.iter().cloned());
    let people = address_of(scene, turns, line).person.map_or_else(|| answered.collect(), |named| vec![named]);
    people.into_iter().filter(|one| one.kind == ParticipantKind::Person).map(|one| one.id).collect()
}

fn named_in(scene: &Scene, turns: &Turns, line: &ConversationEvent, text: &str) -> (Vec<ParticipantRef>, How) {
    let mut company: Vec<_> = scene.roster.iter().map(|member| (member.to_ref(), scene.names_of(member))).collect();
    let speakers =
        scene.recent.lines().map(|line| &line.event.sender).filter(|sender| sender.kind == ParticipantKind::Person);
    for person in speakers.chain(scene.roster.people().iter().take(MOST_PEOPLE)) {
        if company.iter().all(|(known, _)| known.id != person.id) {
            company.push((person.clone(), Named { names: vec![person.name.clone()] }));
        }
    }
    let (company, names): (Vec<_>, Vec<_>) = company.into_iter().unzip();
    let speaker = company.iter().position(|named| named.id == line.sender.id);
    let found = addressed(&names, speaker, text);
    if !found.names.is_empty() {
        let meant = |bearers: &Vec<usize>| most_likely(scene, bearers.iter().map(|bearer| &company[*bearer]), line);
        return (found.names[found.asked.unwrap_or(0)..].iter().filter_map(meant).collect(), How::ByName);
    }
    if found.everyone {
        return (scene.roster.iter().map(Member::to_ref).collect(), How::Everyone);
    }
    let role = |member| Named { names: scene.role_of(member).map(str::to_owned).into_iter().collect() };
    let holders = addressed(&scene.roster.iter().map(role).collect::<Vec<_>>(), speaker, text).names;
    let longest_silent = |holders: &Vec<usize>| {
        let holders = holders.iter().filter_map(|holder| scene.roster.iter().nth(*holder));
        holders.min_by_key(|member| (!scene.can_take_turn(member), turns.of(&member.id).last_turn)).map(Member::to_ref)
    };
    (holders.iter().filter_map(longest_silent).collect(), How::ByRole)
}

/// Of those who share a name: one who can answer, then the one who spoke last, then the speaker's neighbour.
fn most_likely<'a>(
    scene: &Scene,
    bearers: impl Iterator<Item = &'a ParticipantRef>,
    line: &ConversationEvent,
) -> Option<ParticipantRef> {
    let venue_of = |id| scene.roster.get(id).and_then(Member::venue_host);
    let unlikelihood = |named: &&'a ParticipantRef| {
        let is_away = scene.roster.get(&named.id).is_some_and(|member| !scene.can_take_turn(member));
        let lines_ago = scene.recent.lines().position(|line| line.event.sender.id == named.id).unwrap_or(usize::MAX);
        // People come for the robots, and an account may bear the name of its own.
        let is_a_namesake = line.sender.kind == ParticipantKind::Person && named.kind == ParticipantKind::Person;
        (is_away, is_a_namesake, lines_ago, venue_of(&named.id) != venue_of(&line.sender.id))
    };
    bearers.min_by_key(unlikelihood).cloned()
}
