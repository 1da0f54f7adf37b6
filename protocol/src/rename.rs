use crate::{Alive, ConversationEvent, HostDecision, ParticipantId};

/// Something that names participants. Each venue knows its own by short ids, so ids change at the edge of a room.
pub trait NamesParticipants {
    /// Replaces each participant's id in it by what `new_id` makes of that.
    fn rename(&mut self, new_id: &dyn Fn(&ParticipantId) -> ParticipantId);
}

impl NamesParticipants for ConversationEvent {
    fn rename(&mut self, new_id: &dyn Fn(&ParticipantId) -> ParticipantId) {
        let mover = self.request.iter_mut().flat_map(|request| &mut request.by);
        self.targets.iter_mut().chain([&mut self.sender]).chain(mover).for_each(|named| named.id = new_id(&named.id));
    }
}

impl NamesParticipants for HostDecision {
    fn rename(&mut self, new_id: &dyn Fn(&ParticipantId) -> ParticipantId) {
        let listeners = self.non_speaking_reactions.iter_mut().map(|planned| &mut planned.participant);
        let named = self.selected_speaker.iter_mut().chain(&mut self.target_participants).chain(listeners);
        let holders = self.seat_holders.iter_mut().flat_map(|holders| holders.values_mut());
        named.map(|named| &mut named.id).chain(&mut self.after_sender).chain(holders).for_each(|id| *id = new_id(id));
    }
}

impl NamesParticipants for Alive {
    fn rename(&mut self, new_id: &dyn Fn(&ParticipantId) -> ParticipantId) {
        self.unavailable = self.unavailable.iter().map(|(id, state)| (new_id(id), *state)).collect();
        self.grants = self.grants.iter().map(|(id, change)| (new_id(id), *change)).collect();
        self.lost.iter_mut().chain(&mut self.series).for_each(|id| *id = new_id(id));
    }
}
