//! Whom a line is addressed to, among those in the conversation.

use stackchan_protocol::{ConversationEvent, Intent, ParticipantId, ParticipantKind, ParticipantRef};

use crate::{Conversation, Named, addressed, language::is_question, roster::Member};

/// The people of a large room whose names are looked for, after those who have spoken.
const MOST_PEOPLE: usize = 32;

#[derive(Debug, Clone, Default)]
pub(crate) struct Address {
    /// In the order in which they should answer.
    pub(crate) agents: Vec<ParticipantId>,
    pub(crate) person: Option<ParticipantRef>,
    pub(crate) how: How,
    pub(crate) is_question: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum How {
    #[default]
    ByName,
    ByRole,
    Everyone,
}

impl Conversation {
    /// By its targets, which mentions and replies have become; then by names in its text; then by roles.
    pub(crate) fn address_of(&self, line: &ConversationEvent) -> Address {
        let text = line.text().unwrap_or_default();
        let can_be_addressed = |id: &ParticipantId| {
            *id != line.sender.id
                && self.roster.get(id).is_some_and(|member| self.grant_of(member).can_receive_directed_speech)
        };
        let (mut addressees, how) = match &line.targets[..] {
            [] => self.named_in(line, text),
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

    /// Whom a line with no targets is for: the person that it names, or else those whom its turn answers.
    pub(crate) fn people_spoken_to(&self, line: &ConversationEvent) -> Vec<ParticipantId> {
        if !line.is_line() || !line.targets.is_empty() {
            return Vec::new();
        }
        let answering = self.recent.decision_behind(line).filter(|decision| !decision.answers.is_empty());
        let answered = answering.into_iter().flat_map(|decision| decision.target_participants.iter().cloned());
        let people = self.address_of(line).person.map_or_else(|| answered.collect(), |named| vec![named]);
        people.into_iter().filter(|one| one.kind == ParticipantKind::Person).map(|one| one.id).collect()
    }

    pub(crate) fn role_of(&self, member: &Member) -> Option<&str> {
        self.seat_of(member)?.role.as_deref()
    }

    fn named_in(&self, line: &ConversationEvent, text: &str) -> (Vec<ParticipantRef>, How) {
        let mut company: Vec<_> = self.roster.iter().map(|member| (member.to_ref(), self.names_of(member))).collect();
        let speakers =
            self.recent.lines().map(|line| &line.event.sender).filter(|sender| sender.kind == ParticipantKind::Person);
        for person in speakers.chain(self.roster.people.iter().take(MOST_PEOPLE)) {
            if company.iter().all(|(known, _)| known.id != person.id) {
                company.push((person.clone(), Named { names: vec![person.name.clone()] }));
            }
        }
        let (company, names): (Vec<_>, Vec<_>) = company.into_iter().unzip();
        let speaker = company.iter().position(|named| named.id == line.sender.id);
        let found = addressed(&names, speaker, text);
        if !found.names.is_empty() {
            let meant = |bearers: &Vec<usize>| self.most_likely(bearers.iter().map(|bearer| &company[*bearer]), line);
            return (found.names[found.asked.unwrap_or(0)..].iter().filter_map(meant).collect(), How::ByName);
        }
        if found.everyone {
            return (self.roster.iter().map(Member::to_ref).collect(), How::Everyone);
        }
        let role = |member| Named { names: self.role_of(member).map(str::to_owned).into_iter().collect() };
        let holders = addressed(&self.roster.iter().map(role).collect::<Vec<_>>(), speaker, text).names;
        let longest_silent = |holders: &Vec<usize>| {
            let holders = holders.iter().filter_map(|holder| self.roster.iter().nth(*holder));
            holders.min_by_key(|member| (!self.can_take_turn(member), member.record.last_turn)).map(Member::to_ref)
        };
        (holders.iter().filter_map(longest_silent).collect(), How::ByRole)
    }

    pub(crate) fn names_of(&self, member: &Member) -> Named {
        let seat = self.seat_of(member).into_iter().flat_map(|seat| seat.aliases.iter().chain([&seat.name]));
        let names = member.card.aliases.iter().chain([&member.card.display_name]).chain(seat).cloned();
        Named { names: names.chain([member.card.agent_id.to_string()]).collect() }
    }

    /// Of those who share a name: one who can answer, then the one who spoke last, then the speaker's neighbour.
    fn most_likely<'a>(
        &self,
        bearers: impl Iterator<Item = &'a ParticipantRef>,
        line: &ConversationEvent,
    ) -> Option<ParticipantRef> {
        let venue_of = |id| self.roster.get(id).and_then(Member::venue_host);
        let unlikelihood = |named: &&'a ParticipantRef| {
            let is_away = self.roster.get(&named.id).is_some_and(|member| !self.can_take_turn(member));
            let lines_ago = self.recent.lines().position(|line| line.event.sender.id == named.id).unwrap_or(usize::MAX);
            (is_away, lines_ago, venue_of(&named.id) != venue_of(&line.sender.id))
        };
        bearers.min_by_key(unlikelihood).cloned()
    }
}
