//! One agent's place. Outside the roster it can only be read.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    EndpointKind, EventKey, GrantChange, ParticipantId, ParticipantKind, ParticipantRef, RoomAgent, StackChanAgentCard,
    Venue,
};

use crate::Millis;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Member {
    pub(crate) id: ParticipantId,
    pub(crate) card: StackChanAgentCard,
    /// The seat that it holds.
    pub(crate) seat: Option<String>,
    /// The seat that the card of an agent elsewhere names.
    #[serde(default)]
    pub(crate) claim: Option<String>,
    /// The room has been told that it waits for a yes.
    #[serde(default)]
    pub(crate) was_announced: bool,
    /// For an agent elsewhere, whose own name could be another's.
    #[serde(skip)]
    pub(super) shown_name: Option<String>,
    /// What was deleted while it was away, and it has yet to be told to forget.
    #[serde(skip)]
    pub(super) to_forget: VecDeque<EventKey>,
    /// `None` for an agent of this venue.
    pub(crate) venue: Option<Venue>,
    /// By this venue's operator.
    pub(crate) muted: bool,
    /// It was a seat that muted it, so a seat may unmute it.
    #[serde(skip)]
    pub(crate) muted_by_seat: bool,
    /// By the operator of its own venue, if that is another.
    pub(crate) muted_there: bool,
    /// Connected to its gateway, as far as this venue knows.
    pub(crate) online: bool,
    /// What the operator has changed in its grant.
    pub(crate) grant: GrantChange,
    /// What the home's operator has changed in it, which can only narrow it here.
    #[serde(default)]
    pub(crate) grant_from_home: GrantChange,

    #[serde(skip)]
    pub(crate) joined_at: Millis,
    #[serde(skip)]
    pub(crate) dropped_out_at: Millis,
}

impl Member {
    pub(crate) fn local(card: StackChanAgentCard, seat: Option<String>, now: Millis) -> Self {
        Self {
            id: (&card.agent_id).into(),
            card,
            seat,
            claim: None,
            was_announced: false,
            shown_name: None,
            to_forget: VecDeque::new(),
            venue: None,
            muted: false,
            muted_by_seat: false,
            muted_there: false,
            online: true,
            grant: GrantChange::default(),
            grant_from_home: GrantChange::default(),

            joined_at: now,
            dropped_out_at: 0,
        }
    }

    pub(crate) fn remote(agent: RoomAgent, now: Millis) -> Self {
        Self { id: agent.id, venue: Some(agent.venue), claim: agent.seat, ..Self::local(agent.card, None, now) }
    }

    /// Without what a restart forgets, so that a turn does not change it.
    pub(super) fn as_stored(&self) -> Self {
        Self {
            id: self.id.clone(),
            claim: self.claim.clone(),
            was_announced: self.was_announced,
            venue: self.venue.clone(),
            muted: self.muted,
            muted_there: self.muted_there,
            online: self.online,
            grant: self.grant,
            grant_from_home: self.grant_from_home,
            ..Self::local(self.card.clone(), self.seat.clone(), 0)
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.shown_name.as_ref().unwrap_or(&self.card.display_name)
    }

    pub(crate) fn is_local(&self) -> bool {
        self.venue.is_none()
    }

    /// Its screen is in a stranger's hand, and its sound ends with its tab.
    pub(crate) fn is_a_page(&self) -> bool {
        matches!(self.card.endpoint_kind, EndpointKind::BrowserSimulator | EndpointKind::PhoneCompanion)
    }

    pub(crate) fn venue_host(&self) -> Option<&ParticipantId> {
        self.venue.as_ref().map(|venue| &venue.host)
    }

    pub(crate) fn to_ref(&self) -> ParticipantRef {
        ParticipantRef { id: self.id.clone(), name: self.name().to_owned(), kind: ParticipantKind::Agent }
    }
}
