//! What a reader may see. Frames, summaries, an inbox and a seat's log all ask here.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    AgentId, CapabilityGrant, ConversationEvent, GrantChange, ParticipantId, Seat, TranscriptVisibility,
};

use crate::{Conversation, Entry, Millis, requests::is_a_quote, roster::Member};

/// An agent with its rights. It can be kept for one that has left.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reader {
    id: ParticipantId,
    grant: CapabilityGrant,
    is_a_page: bool,
    is_there_from_the_start: bool,
}

/// When something was said, for one reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Said {
    BeforeItJoined,
    WhileItWasIn,
    AfterItLeft,
}

impl Conversation {
    /// `None` for an agent that holds no place.
    pub fn reader(&self, agent: &AgentId) -> Option<Reader> {
        self.roster.agent(agent).map(|member| self.reader_of(member))
    }

    /// An agent that has left keeps the rights that it `last` had, or else has those of a newcomer to its seat. What has
    /// been taken from it since stays taken.
    pub fn former_reader(&self, agent: &AgentId, seat: &str, last: Option<&Reader>) -> Reader {
        let (id, seat) = (ParticipantId::from(agent), self.charter.seat(seat));
        let restrictions = self.roster.restrictions_on(&id);
        let as_a_newcomer = || Reader {
            id: id.clone(),
            grant: self.offered_grant(seat),
            is_a_page: false,
            is_there_from_the_start: true,
        };
        let mut reader = last.cloned().unwrap_or_else(as_a_newcomer);
        reader.grant = reader.grant.narrowed_by(&restrictions);
        reader.is_there_from_the_start &= self.is_there_from_the_start(seat, &restrictions);
        reader
    }

    pub fn may_see(&self, reader: &Reader, entry: &Entry, said: Said) -> bool {
        let is_about_it = match entry {
            Entry::Event { event, .. } => return self.may_see_event(reader, event, said),
            Entry::Decision { decision } => decision.selected_speaker.as_ref().is_some_and(|it| it.id == reader.id),
            Entry::Presence { participant, .. } => participant.id == reader.id,
        };
        reader.is_shown(said, is_about_it)
    }

    /// Whether an agent that holds a place may see an event that was said while it did.
    pub fn may_read(&self, agent: &AgentId, event: &ConversationEvent) -> bool {
        self.may_know(&agent.into(), event, Millis::MAX)
    }

    pub(crate) fn may_know(&self, id: &ParticipantId, event: &ConversationEvent, said_at: Millis) -> bool {
        self.roster.get(id).is_some_and(|member| {
            let said = if member.joined_at <= said_at { Said::WhileItWasIn } else { Said::BeforeItJoined };
            self.may_see_event(&self.reader_of(member), event, said)
        })
    }

    fn may_see_event(&self, reader: &Reader, event: &ConversationEvent, said: Said) -> bool {
        let (is_its_own, is_for_it) = (event.sender.id == reader.id, event.is_for(&reader.id));
        if is_for_it && (!reader.grant.can_receive_directed_speech || self.is_about_a_withheld_tool(event, &reader.id))
        {
            return false;
        }
        if reader.is_a_page && self.is_withheld(event) {
            return false;
        }
        if event.private {
            return (is_its_own || is_for_it) && reader.is_shown(said, true);
        }
        let is_for_all = event.notice && !is_a_quote(&event.event_id);
        reader.is_shown(said, is_its_own || is_for_it || is_for_all)
    }

    fn reader_of(&self, member: &Member) -> Reader {
        let changes = member.grant.then(&member.grant_from_home);
        let is_there_from_the_start = self.is_there_from_the_start(self.seat_of(member), &changes);
        Reader {
            id: member.id.clone(),
            grant: self.grant_of(member),
            is_a_page: member.is_a_page(),
            is_there_from_the_start,
        }
    }

    fn is_there_from_the_start(&self, seat: Option<&Seat>, changes: &GrantChange) -> bool {
        seat.is_some_and(|seat| self.charter.grants.then(&seat.grants).then(changes).transcript_visibility.is_none())
    }
}

impl Reader {
    /// A charter's seat is owed what was said before it was first taken, such as its task, unless a grant says what it sees.
    pub fn is_there_from_the_start(&self) -> bool {
        self.is_there_from_the_start
    }

    fn is_shown(&self, said: Said, is_its_business: bool) -> bool {
        match (said, self.grant.transcript_visibility) {
            (Said::AfterItLeft, _) => false,
            (Said::BeforeItJoined, visibility) => visibility == TranscriptVisibility::Full,
            (Said::WhileItWasIn, TranscriptVisibility::None) => is_its_business,
            (Said::WhileItWasIn, TranscriptVisibility::SinceJoin | TranscriptVisibility::Full) => true,
        }
    }
}
