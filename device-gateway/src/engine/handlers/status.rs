//! What the operator is shown of the venue.

use std::collections::BTreeMap;

use stackchan_protocol::{AgentId, ConversationId, RequestId, text};

use crate::{
    api::{
        ConversationOrigin, ConversationStatus, DeviceState, DeviceStatus, OWN_GHOST, RobotSettings, TracedRequest,
        VenueStatus, Way,
    },
    data::Origin,
    denial::Denial,
    engine::{ids::is_visitor, uplink::Uplink, venue::Venue},
    transcript::unix_ms,
};

pub(in crate::engine) fn of(venue: &Venue) -> Result<VenueStatus, Denial> {
    let created = venue.data.created()?;
    let conversations = venue.talks.iter().map(|talk| ConversationStatus {
        talk: talk.conversation().status(),
        room: venue.uplink.is_some().then(|| talk.room().clone()),
        venues: talk.conversation().other_venues(venue.now()),
        deletions: talk.deletions(),
        way: talk.way().cloned(),
        private_waiting: venue.courier.private_waiting(talk.id()),
        links: venue.doors.links_to(talk.id(), unix_ms()),
        knocks: venue.doors.knockers_at(talk.id(), unix_ms()),
        origin: match talk.origin() {
            Origin::Hosted { .. } if created.contains(talk.id()) => ConversationOrigin::Console,
            Origin::Hosted { .. } => ConversationOrigin::Charter,
            Origin::Followed { .. } => ConversationOrigin::Followed,
            Origin::Invited { .. } => ConversationOrigin::Invited,
        },
    });
    Ok(VenueStatus {
        venue: venue.name().clone(),
        link: venue.uplink.as_ref().map(Uplink::status),
        devices: devices(venue)?,
        conversations: conversations.collect(),
        offer: venue.robots.offer().clone(),
        silenced: venue.is_silenced(),
        stage: venue.stage.status(&venue.talks),
        ghosts: venue.minds.used(),
    })
}

/// With `only`, that request with the event of every move. Otherwise each with its opening event alone.
pub(in crate::engine) fn requests(
    venue: &Venue,
    conversation: Option<ConversationId>,
    only: Option<RequestId>,
    with_closed: bool,
) -> Result<Vec<TracedRequest>, Denial> {
    let id = venue.talks.running(conversation)?;
    let talk = venue.talks.found(&id);
    let mut traced = Vec::new();
    for status in talk.conversation().requests(venue.now()) {
        if only.as_ref().map_or(with_closed || !status.closed, |only| *only == status.id) {
            let moves = status.moves.iter().take(if only.is_some() { usize::MAX } else { 1 });
            let events =
                moves.map(|made| talk.transcript().event(&made.sender, &made.event_id)).collect::<Result<_, _>>()?;
            traced.push(TracedRequest { status, events });
        }
    }
    traced.sort_by_key(|request| request.status.id.number());
    match only {
        Some(only) if traced.is_empty() => Err(Denial::not_found(text!("refusal-request-not-here", id, only))),
        _ => Ok(traced),
    }
}

pub(super) fn devices(venue: &Venue) -> Result<Vec<DeviceStatus>, Denial> {
    let mut names: BTreeMap<AgentId, String> =
        venue.robots.added().into_iter().map(|agent| (agent.clone(), agent.to_string())).collect();
    let pairings = BTreeMap::from_iter(venue.data.pairings.all()?);
    names.extend(pairings.iter().filter_map(|(agent, pairing)| Some((agent.parse().ok()?, pairing.name.clone()))));
    names.extend(venue.devices.iter().map(|device| (device.card.agent_id.clone(), device.card.display_name.clone())));
    let status = |(agent, name): (AgentId, String)| {
        let device = venue.devices.get(&agent);
        let settings = venue.robots.get(&agent);
        let state = match device {
            None => DeviceState::Offline,
            Some(device) if device.pending.is_some() => DeviceState::Pending,
            Some(_) => DeviceState::Connected,
        };
        // The card of a ghost with no body is the ghost's own.
        let is_bodiless = settings.way == Some(Way::GhostAlone);
        let own = || {
            let card = device.map(|device| &device.card).filter(|card| card.capabilities.has_ghost())?;
            Some(if is_bodiless { card.display_name.clone() } else { OWN_GHOST.to_owned() })
        };
        let ghost = venue.ghosts.name_of(&agent).cloned().or_else(own);
        let card = device.map(|device| &device.card);
        let pairing = pairings.get(agent.as_str());
        DeviceStatus {
            name: settings.name.clone().unwrap_or(name),
            kind: card.map(|card| card.endpoint_kind).or_else(|| pairing?.kind),
            has_shell: card.map_or(pairing.is_some_and(|it| it.has_shell), |card| card.capabilities.shell),
            is_factory: is_factory(&agent),
            is_visitor: is_visitor(&agent),
            gone_ms: venue.devices.dropped_out_at(&agent).map(|at| venue.now() - at),
            problem: venue.devices.problem_of(&agent).cloned(),
            agent,
            state,
            ghost,
            settings: RobotSettings { dial_code: None, ..settings },
        }
    };
    Ok(names.into_iter().map(status).collect())
}

pub(super) fn is_factory(agent: &AgentId) -> bool {
    agent.as_str().strip_prefix("m5-").is_some_and(|serial| hex::decode(serial).is_ok())
}
