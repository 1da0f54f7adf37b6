//! What a reader may see. Frames, summaries, an inbox and a seat's log all ask here.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    AgentId, CapabilityGrant, ConversationEvent, GatewayFrame, GrantChange, ParticipantId, Seat, TranscriptVisibility,
};

use super::{safety, tools};
use crate::{Entry, Millis, requests::quote::is_a_quote, roster::member::Member, scene::Scene, step::Step};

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
    /// Shown only to a reader whose grant has the full transcript.
    BeforeItJoined,
    /// Shown, though a reader whose grant has no transcript sees only its own business.
    WhileItWasIn,
    /// Never shown.
    AfterItLeft,
}

impl Reader {
    /// A charter's seat is owed what was said before it was first taken, such as its task, unless a grant says what it sees.
    pub fn is_there_from_the_start(&self) -> bool {
        self.is_there_from_the_start
    }

    /// How much of the talk it is told.
    pub fn transcript_visibility(&self) -> TranscriptVisibility {
        self.grant.transcript_visibility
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

/// Passes an event to the agents here that may know of it.
pub(crate) fn deliver(scene: &Scene, step: &mut Step, event: &ConversationEvent, said_at: Millis) {
    for member in scene.roster.connected().filter(|member| member.id != event.sender.id) {
        if may_know(scene, &member.id, event, said_at) {
            step.send(&member.card.agent_id, GatewayFrame::Event { event: Box::new(event.clone()) });
        }
    }
}

/// Gives a newcomer that may see the past the last lines, as history.
pub(crate) fn share_transcript(scene: &Scene, step: &mut Step, member: &Member) {
    if scene.grant_of(member).transcript_visibility != TranscriptVisibility::Full {
        return;
    }
    let lines = scene.recent.lines().rev().filter(|line| line.event.sender.id != member.id);
    for line in lines.filter(|line| may_know(scene, &member.id, &line.event, line.heard_at)) {
        let mut event = Box::new(line.event.clone());
        event.history = true;
        event.age_ms = None;
        step.send(&member.card.agent_id, GatewayFrame::Event { event });
    }
}

/// An agent that has left keeps the rights that it `last` had, or else has those of a newcomer to its seat. What has
/// been taken from it since stays taken.
pub(crate) fn former_reader(scene: &Scene, agent: &AgentId, seat: &str, last: Option<&Reader>) -> Reader {
    let id = ParticipantId::from(agent);
    let seat = scene.charter().seat(seat);
    let restrictions = scene.roster.restrictions_on(&id);
    let as_a_newcomer = || Reader {
        id: id.clone(),
        grant: scene.terms.offered_grant(seat),
        is_a_page: false,
        is_there_from_the_start: true,
    };
    let mut reader = last.cloned().unwrap_or_else(as_a_newcomer);
    reader.grant = reader.grant.narrowed_by(&restrictions);
    reader.is_there_from_the_start &= is_there_from_the_start(scene, seat, &restrictions);
    reader
}

pub(crate) fn may_see(scene: &Scene, reader: &Reader, entry: &Entry, said: Said) -> bool {
    let is_about_it = match entry {
        Entry::Event { event, .. } => return may_see_event(scene, reader, event, said),
        Entry::Decision { decision } => decision.selected_speaker.as_ref().is_some_and(|it| it.id == reader.id),
        Entry::Presence { participant, .. } => participant.id == reader.id,
    };
    reader.is_shown(said, is_about_it)
}

pub(crate) fn may_know(scene: &Scene, id: &ParticipantId, event: &ConversationEvent, said_at: Millis) -> bool {
    scene.roster.get(id).is_some_and(|member| {
        let said = if member.joined_at <= said_at { Said::WhileItWasIn } else { Said::BeforeItJoined };
        may_see_event(scene, &reader_of(scene, member), event, said)
    })
}

pub(crate) fn reader_of(scene: &Scene, member: &Member) -> Reader {
    let changes = member.grant.then(&member.grant_from_home);
    let is_there_from_the_start = is_there_from_the_start(scene, scene.seat_of(member), &changes);
    Reader {
        id: member.id.clone(),
        grant: scene.grant_of(member),
        is_a_page: member.is_a_page(),
        is_there_from_the_start,
    }
}

fn may_see_event(scene: &Scene, reader: &Reader, event: &ConversationEvent, said: Said) -> bool {
    if event.deed.is_some() {
        return false;
    }
    let is_its_own = event.sender.id == reader.id;
    let is_for_it = event.is_for(&reader.id);
    if is_for_it
        && (!reader.grant.can_receive_directed_speech || tools::is_about_a_withheld_tool(scene, event, &reader.id))
    {
        return false;
    }
    if reader.is_a_page && safety::is_withheld(scene, event) {
        return false;
    }
    if event.private {
        return (is_its_own || is_for_it) && reader.is_shown(said, true);
    }
    let is_for_all = event.notice && !is_a_quote(&event.event_id);
    reader.is_shown(said, is_its_own || is_for_it || is_for_all)
}

fn is_there_from_the_start(scene: &Scene, seat: Option<&Seat>, changes: &GrantChange) -> bool {
    seat.is_some_and(|seat| scene.charter().grants.then(&seat.grants).then(changes).transcript_visibility.is_none())
}
