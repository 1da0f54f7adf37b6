//! What the lane brings beside the room's news, and what goes onto it for one venue alone.

use stackchan_conversation::Input;
use stackchan_link::{Carrier, ExtraSignal, Way};
use stackchan_protocol::{Aside, ConversationId, Envelope, ParticipantId};
use stackchan_store::Result;

use crate::{
    engine::{courier::Load, venue::Venue},
    transcript::unix_ms,
};

pub(super) fn note_way(venue: &mut Venue, id: &ConversationId, way: Way) {
    let Some(talk) = venue.talks.get(id) else { return };
    let before = talk.way().cloned().unwrap_or_default();
    match &way.why {
        Some(why) if way.why != before.why => tracing::info!("the talk of {id} goes by the room, since {why}"),
        None if way.by == Carrier::Lane && before.by != Carrier::Lane => {
            tracing::info!("the talk of {id} goes by the lane")
        }
        _ => {}
    }
    if (&before.why, &before.venues, &before.silent) != (&way.why, &way.venues, &way.silent) {
        venue.courier.hurry(id);
    }
    let delay_ms = if way.by == Carrier::Lane { way.delay_ms } else { None };
    let input = Input::Lane { venues: way.venues.clone(), delay_ms };
    venue.talks.set_way(id, Some(way));
    venue.feed(id, input);
}

pub(super) fn take_envelope(
    venue: &mut Venue,
    id: &ConversationId,
    from: ParticipantId,
    envelope: Envelope,
    age: u64,
) -> Result<()> {
    let Some(mut aside) = envelope.aside else {
        venue.courier.note_receipt(venue.pending.batch(), &from, envelope.number);
        return Ok(());
    };
    let Some(talk) = venue.talks.get(id) else { return Ok(()) };
    let is_new = match &aside {
        Aside::Private { event } => talk.transcript().event(&event.sender.id, &event.event_id)?.is_none(),
        // It has overtaken the agent's card, and comes again.
        Aside::Hand { agent } if talk.conversation().find_participant(agent.as_str()).is_none() => return Ok(()),
        _ => true,
    };
    if is_new {
        if let Aside::Private { event } = &mut aside {
            event.conversation_id = id.clone();
            venue.signatures.check_heard(venue.pending.batch(), event, Some(&from));
        }
        venue.feed(id, Input::Aside { venue: from.clone(), aside, age });
    }
    send(venue, id.clone(), from, Envelope::receipt(envelope.number));
    Ok(())
}

pub(in crate::engine) fn send_due(venue: &mut Venue) -> Result<()> {
    let now = venue.now();
    for (number, errand) in venue.courier.take_due(venue.pending.batch(), now, unix_ms()) {
        let Some(talk) = venue.talks.get(&errand.conversation) else { continue };
        let aside = match errand.load {
            Load::Other(aside) => Some(aside),
            Load::Event(sender, id) => {
                let event = talk.transcript().event(&sender, &id)?.filter(|event| !event.redacted);
                event.map(|event| Aside::Private { event: Box::new(event) })
            }
        };
        match aside {
            Some(aside) => send(venue, errand.conversation, errand.to, Envelope::of(number, aside)),
            // It has been deleted meanwhile.
            None => venue.courier.note_receipt(venue.pending.batch(), &errand.to, number),
        }
    }
    Ok(())
}

fn send(venue: &mut Venue, conversation: ConversationId, to: ParticipantId, envelope: Envelope) {
    if let Some(uplink) = &venue.uplink {
        uplink.signal_extra(&mut venue.pending, ExtraSignal::Aside { conversation, to, envelope });
    }
}
