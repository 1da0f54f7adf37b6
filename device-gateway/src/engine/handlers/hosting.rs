//! Conversations that the operator creates, changes and closes while the gateway runs.

use stackchan_conversation::Input;
use stackchan_protocol::{Charter, ConversationId, shorten, text};
use stackchan_store::Error;

use super::moving;
use crate::{data::Origin, denial::Denial, engine::venue::Venue};
const MOST_CREATED: usize = 256;

pub(in crate::engine) fn create(venue: &mut Venue, charter: Charter) -> Result<(), Denial> {
    let id = charter.band.clone();
    let is_a_room = venue.data.conversations.get(id.as_str())?.is_some_and(|it| !matches!(it, Origin::Hosted { .. }));
    if venue.talks.get(&id).is_some() || is_a_room {
        return Err(Denial::refused(text!("refusal-band-in-use", id)));
    }
    let mut created = venue.data.created()?;
    if created.len() >= MOST_CREATED {
        return Err(Denial::refused(text!("refusal-most-created", most = MOST_CREATED)));
    }
    created.push(id.clone());
    venue.data.set_created(venue.pending.batch(), created);
    if let Some(earlier) = venue.data.snapshots.get(&id)? {
        venue.data.snapshots.clear(venue.pending.batch(), &id)?;
        venue.data.snapshots.put(venue.pending.batch(), &id, &earlier.afresh(), None);
        venue.apply()?;
    }
    venue.open_talk(&id, Origin::Hosted { charter: Box::new(charter) })?;
    venue.connect_talks(std::slice::from_ref(&id));
    moving::bring_over_from_ended(venue, &id);
    venue.invite_all_idle();
    Ok(())
}

pub(in crate::engine) fn set_charter(venue: &mut Venue, charter: Box<Charter>) -> Result<(), Denial> {
    charter.check().map_err(Denial::refused)?;
    let id = charter.band.clone();
    if !venue.talks.get(&id).is_some_and(|talk| talk.is_hosted()) {
        return Err(Denial::refused(text!("refusal-no-such-band", id)));
    }
    // The lobby is made anew at each start, until it has a charter of its own.
    let mut configured = venue.data.configured()?.unwrap_or_default();
    if !configured.bands.contains(&id) && !venue.data.created()?.contains(&id) {
        configured.bands.push(id.clone());
        venue.data.set_configured(venue.pending.batch(), &configured);
    }
    venue.set_origin(&id, Origin::Hosted { charter: charter.clone() });
    venue.connect_talks(std::slice::from_ref(&id));
    venue.feed(&id, Input::Charter { charter });
    venue.invite_all_idle();
    Ok(())
}

pub(in crate::engine) fn close(venue: &mut Venue, id: ConversationId) -> Result<(), Denial> {
    let id = venue.talks.running(Some(id))?;
    let mut created = venue.data.created()?;
    if !created.contains(&id) {
        return Err(Denial::refused(text!("refusal-not-created", id)));
    }
    created.retain(|other| *other != id);
    venue.data.set_created(venue.pending.batch(), created);
    venue.close_talk(&id);
    tracing::info!("{id} is closed");
    Ok(())
}

/// `wanted`, or that with a number, so that no other conversation's record is taken over.
pub(super) fn free_id(
    venue: &Venue,
    wanted: &ConversationId,
    is_same: impl Fn(&Origin) -> bool,
) -> Result<ConversationId, Error> {
    let mut id = wanted.clone();
    for number in 2.. {
        if venue.data.conversations.get(id.as_str())?.is_none_or(|origin| is_same(&origin)) {
            break;
        }
        id = format!("{}-{number}", shorten(wanted.as_str(), 14)).parse().expect("14 characters leave room");
    }
    Ok(id)
}
