//! Signs what this venue's agents say, and checks what others have signed.

use stackchan_conversation::{Cue, Effect, Entry};
use stackchan_protocol::{
    ConversationEvent, Draft, ErrorCode, GatewayFrame, ParticipantId, ParticipantKind, ParticipantRef, ProtocolError,
    Signed, StackChanAgentCard, ToRoom, text,
};
use stackchan_store::{Batch, Result, Table};

use crate::{
    data::Data,
    signing::{Keyring, VenueKey, is_a_robot_s, takes_a_signature, thumbprint},
};

pub(super) struct Signatures {
    key: VenueKey,
    keyring: Keyring,
    stored: Table<String>,
}

impl Signatures {
    pub(super) fn open(data: &Data) -> Result<Self> {
        let stored = data.key_pins();
        let key = VenueKey::of(&data.signing_key()?).expect("the store gives back what it was given");
        Ok(Self { key, keyring: Keyring::load(&stored)?, stored })
    }

    pub(super) fn note_card(&mut self, batch: &mut Batch, card: &StackChanAgentCard) {
        let agent = &card.agent_id;
        match card.public_key.as_ref().map(thumbprint) {
            Some(None) => tracing::warn!("the publicKey of {agent} is no P-256 JSON Web Key, and is not used"),
            Some(Some(key)) if !self.keyring.pin_robot_key(agent.as_str(), key.clone()) => tracing::warn!(
                "{agent} has another key than before; to accept it: stackchan-bridge robots forget-keys {agent}"
            ),
            _ => {}
        }
        self.save(batch);
    }

    /// Marks the draft if its robot has signed it.
    pub(super) fn check_draft(
        &mut self,
        batch: &mut Batch,
        sender: ParticipantId,
        draft: &mut Draft,
    ) -> std::result::Result<(), ProtocolError> {
        if !draft.signature.as_deref().is_some_and(is_a_robot_s) {
            return Ok(());
        }
        let sender = ParticipantRef { id: sender, name: String::new(), kind: ParticipantKind::Agent };
        if !self.keyring.holds_for_own(&draft.clone().into_event(sender, Vec::new())) {
            return Err(ProtocolError::because(ErrorCode::WrongSignature, text!("refusal-wrong-signature")));
        }
        self.save(batch);
        draft.signed = Some(Signed::Robot);
        Ok(())
    }

    /// Replaces whatever the event says of itself.
    pub(super) fn check_heard(
        &mut self,
        batch: &mut Batch,
        event: &mut ConversationEvent,
        venue: Option<&ParticipantId>,
    ) {
        event.signed = self.keyring.judge_on_arrival(event, venue.unwrap_or(&event.sender.id).as_str());
        if event.signed == Some(Signed::Wrong) {
            tracing::warn!("the event {} of {} has a wrong signature", event.event_id, event.sender.id);
        }
        self.save(batch);
    }

    /// Returns whether any was known.
    pub(super) fn forget(&mut self, batch: &mut Batch, agent: &str) -> bool {
        let was_known = self.keyring.forget(agent);
        self.save(batch);
        was_known
    }

    pub(super) fn apply_to(&mut self, effect: &mut Effect) {
        match effect {
            Effect::Record(Entry::Event { event, .. }) => self.sign_if_own(event),
            Effect::Publish(ToRoom::Event { event, .. }) => {
                self.sign_if_own(event);
                event.signed = None;
            }
            Effect::Send {
                frame: GatewayFrame::Event { event } | GatewayFrame::Call { question: event, .. }, ..
            } => trim_for_a_device(event),
            Effect::Send { frame: GatewayFrame::Turn(turn), .. } => {
                turn.reply_to.iter_mut().for_each(trim_for_a_device)
            }
            Effect::Stage(cue) => {
                if let Cue::Begin { line, .. } | Cue::Show { line, .. } = &mut **cue
                    && line.speaker.id.local_agent().is_some()
                {
                    line.signed.get_or_insert(Signed::Venue);
                }
            }
            _ => {}
        }
    }

    fn sign_if_own(&mut self, event: &mut ConversationEvent) {
        if event.sender.id.local_agent().is_none() || !takes_a_signature(event) {
            return;
        }
        // A line that was cut short holds only a part of what its robot signed.
        if event.signature.as_deref().is_some_and(is_a_robot_s) && !self.keyring.holds_for_own(event) {
            event.signature = None;
            event.signed = None;
        }
        event.signed.get_or_insert(Signed::Venue);
        event.venue_signature = Some(self.key.sign(event));
    }

    fn save(&mut self, batch: &mut Batch) {
        self.keyring.save(&self.stored, batch);
    }
}

/// A robot has little memory, and trusts its own gateway anyway.
fn trim_for_a_device(event: &mut ConversationEvent) {
    event.venue_signature = None;
    event.signed.take_if(|signed| *signed == Signed::Venue);
}
