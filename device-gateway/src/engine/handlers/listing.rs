//! Keeps the card of a published robot, so that directories find it also while it is switched off.

use stackchan_protocol::AgentId;
use stackchan_store::Result;

use crate::{data::Listing, engine::venue::Venue, transcript::unix_ms};

pub(super) fn renew(venue: &mut Venue, agent: &AgentId) -> Result<()> {
    let settings = venue.robots.get(agent);
    let listed = venue.data.directory.get(agent.as_str())?;
    if !settings.published {
        if listed.is_some() {
            venue.data.directory.remove(venue.pending.batch(), agent.as_str());
        }
        return Ok(());
    }
    let since = listed.as_ref().map_or_else(unix_ms, |listed| listed.unix_ms);
    if let Some(card) = venue.card_of(agent).or_else(|| Some(venue.as_settled(listed?.card))) {
        venue.data.directory.put(
            venue.pending.batch(),
            agent.as_str(),
            &Listing { card: card.public(), unix_ms: since },
        );
    }
    Ok(())
}
