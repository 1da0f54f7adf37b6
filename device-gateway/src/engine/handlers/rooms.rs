//! What comes over the link, and rooms that others have made: entering them, being invited to them, and leaving them.

use stackchan_conversation::Input;
use stackchan_link::{
    Answer, AnyNotice, AnySignal, Down, ExtraNotice, FullGatewayEnd, Incoming, Notice, RoomInfo, Welcome,
};
use stackchan_protocol::{ConversationId, EventKey, FromRoom, RoomView, text};
use stackchan_store::Error;

use super::{guests, hosting::free_id, lane, moving, people};
use crate::{
    api::vet_room_name,
    data::Origin,
    denial::Denial,
    engine::{
        talks::Talk,
        uplink::{Knock, Uplink},
        venue::Venue,
    },
    line::Line,
    room_link::RoomLink,
};
const MOST_ADDED_ROOMS: usize = 256;

pub(in crate::engine) fn link_up(venue: &mut Venue, line: Line, welcome: Welcome) {
    let Some(uplink) = &mut venue.uplink else { return };
    tracing::info!("linked as the venue {}, whose host is {}", welcome.venue, welcome.host_user);
    uplink.go_up(line, &welcome);
    venue.set_name(welcome.venue);
    venue.connect_talks(&Vec::from(venue.talks.ids()));
    let members = venue.talks.iter().flat_map(|talk| talk.conversation().members());
    let online = members.map(|agent| AnySignal::Extra(venue.presence_of(agent))).collect();
    if let Some(uplink) = &venue.uplink {
        uplink.deliver(&mut venue.pending, online);
    }
}

pub(in crate::engine) fn link_down(venue: &mut Venue, why: String) {
    if venue.uplink.as_mut().is_some_and(|uplink| uplink.go_down(why)) {
        go_on_alone(venue);
    }
}

/// Forgets what was true only while the link was up.
pub(super) fn go_on_alone(venue: &mut Venue) {
    Vec::from(venue.talks.ids()).iter().for_each(|id| venue.talks.set_way(id, None));
    venue.doors.forget_knocks();
    venue.feed_all(&Input::Link { up: false });
}

pub(in crate::engine) fn take(venue: &mut Venue, incoming: Incoming<FullGatewayEnd>) -> Result<(), Error> {
    let Some(uplink) = &mut venue.uplink else { return Ok(()) };
    match incoming {
        Incoming::Durable { message, age_ms, receipt } => {
            if uplink.admit(&receipt, venue.pending.batch())?
                && let Some(down) = message
            {
                take_news(venue, down, age_ms)?;
            }
            venue.pending.after_commit(|| receipt.acknowledge());
        }
        Incoming::Ephemeral(AnyNotice::Basic(notice)) => take_notice(venue, notice),
        Incoming::Ephemeral(AnyNotice::Extra(ExtraNotice::Way { conversation, way })) => {
            lane::note_way(venue, &conversation, way)
        }
        Incoming::Ephemeral(AnyNotice::Extra(ExtraNotice::Aside { conversation, from, envelope, age_ms })) => {
            lane::take_envelope(venue, &conversation, from, envelope, age_ms)?
        }
        Incoming::Ephemeral(AnyNotice::Extra(ExtraNotice::Knocks { conversation, knocks })) => {
            guests::hear_knocks(venue, &conversation, knocks)
        }
        Incoming::Ephemeral(AnyNotice::Extra(_)) | Incoming::Call(..) => {}
    }
    Ok(())
}

fn take_notice(venue: &mut Venue, notice: Notice) {
    let Some(uplink) = &mut venue.uplink else { return };
    match notice {
        Notice::Homeserver { problem } => uplink.set_homeserver_problem(problem),
        Notice::Invited { room, by } => uplink.note_invited(&room, &by),
        Notice::Room { conversation, info } => match venue.talks.get(&conversation) {
            None => {
                if let Some(room) = info.alias.or(info.id) {
                    uplink.set_dormant(&conversation, Some(room));
                }
            }
            Some(talk) if *talk.room() == info => {}
            Some(_) => note_room(venue, &conversation, info),
        },
        Notice::Closed { conversation } => {
            uplink.set_dormant(&conversation, None);
            // If it runs, it has been opened again since, and its agents' cards went with the old room.
            let members =
                venue.talks.get(&conversation).into_iter().flat_map(|talk| talk.conversation().public_members());
            members.for_each(|member| uplink.publish(venue.pending.batch(), &conversation, member));
            venue.connect_talks(&[conversation]);
        }
        Notice::Clear { through } => {
            uplink.clear(through, venue.talks.waiting_to_send()).iter().for_each(|id| venue.feed(id, Input::Tick));
        }
    }
}

pub(in crate::engine) fn take_knock(venue: &mut Venue, Knock { asked_as, answer }: Knock) -> Result<(), Error> {
    let Some(uplink) = &mut venue.uplink else { return Ok(()) };
    match answer {
        Answer::Joined { room, name } if uplink.stop_awaiting(&asked_as) => {
            let is_same = |origin: &Origin| matches!(origin, Origin::Followed { room: known, .. } | Origin::Invited { room: known } if *known == room);
            let id = free_id(venue, &name, is_same)?;
            tracing::info!("following {asked_as} as the conversation {id}");
            let is_by_link = venue.data.link_secrets.contains(&asked_as)?;
            venue.data.link_secrets.remove(venue.pending.batch(), &asked_as);
            open_followed(venue, id.clone(), Origin::Followed { asked_as, room })?;
            if is_by_link {
                moving::bring_robots_along(venue, &id)?;
            }
        }
        Answer::Failed { why } => uplink.note_kept_out(&asked_as, &why),
        _ => {}
    }
    Ok(())
}

/// Follows a room from now on, across restarts.
pub(in crate::engine) fn add(venue: &mut Venue, room: &str) -> Result<(), Denial> {
    uplink_of(venue)?;
    let link = RoomLink::find_in(room).and_then(Result::ok);
    let room = vet_room_name(room).map_err(Denial::bad_request)?;
    let mut rooms = venue.data.added_rooms()?;
    if !rooms.contains(&room) {
        if rooms.len() >= MOST_ADDED_ROOMS {
            return Err(Denial::refused(text!("refusal-most-rooms", most = MOST_ADDED_ROOMS)));
        }
        rooms.push(room.clone());
        venue.data.set_added_rooms(venue.pending.batch(), rooms);
    }
    let Some(link) = link else { return Ok(follow(venue, &room)?) };
    // Even for a room that it has been in before, since it may have been put out.
    venue.data.link_secrets.put(venue.pending.batch(), &room, &link.secret);
    uplink_of(venue)?.await_room(&room, Some(link.secret));
    Ok(())
}

/// Opens the room's conversation now if the venue has been in it before, and otherwise once it gets in.
pub(super) fn follow(venue: &mut Venue, asked: &str) -> Result<(), Error> {
    let Some(uplink) = &mut venue.uplink else { return Ok(()) };
    let known = venue.data.conversations.all()?.into_iter().find(|(_, origin)| is_followed_as(origin, asked));
    match (known.and_then(|(id, origin)| Some((id.parse().ok()?, origin))), venue.data.link_secrets.get(asked)?) {
        (Some((id, origin)), None) => open_followed(venue, id, origin)?,
        (_, secret) => uplink.await_room(asked, secret),
    }
    Ok(())
}

/// For the rooms that a gateway is started with. Returns their names, which hold no secret.
pub(super) fn keep_secrets(venue: &mut Venue, given: &[String]) -> Result<Vec<String>, Error> {
    let known = venue.data.conversations.all()?;
    let running = venue.data.running()?;
    let mut rooms = Vec::new();
    for text in given {
        let Some(Ok(link)) = RoomLink::find_in(text) else {
            rooms.push(text.clone());
            continue;
        };
        let is_in = |(id, origin): &(String, Origin)| {
            is_followed_as(origin, &link.room) && running.iter().any(|it| it.as_str() == id)
        };
        if !known.iter().any(is_in) {
            venue.data.link_secrets.put(venue.pending.batch(), &link.room, &link.secret);
        }
        rooms.push(link.room);
    }
    venue.apply().map(|()| rooms)
}

pub(in crate::engine) fn unfollow(venue: &mut Venue, name: &str) -> Result<(), Denial> {
    let name = vet_room_name(name).unwrap_or_else(|_| name.to_owned());
    let uplink = uplink_of(venue)?;
    if uplink.stop_awaiting(&name) {
        uplink.knock();
        venue.data.link_secrets.remove(venue.pending.batch(), &name);
        return Ok(forget_added(venue, &[&name])?);
    }
    let known = venue.data.conversations.all()?;
    let found = known.iter().find(|(id, origin)| *id == name || is_followed_as(origin, &name));
    let Some(id) = &found.and_then(|(id, _)| id.parse().ok()) else {
        let known = known.into_iter().map(|(id, _)| id).collect::<Vec<_>>().join(", ");
        return Err(Denial::not_found(text!("refusal-no-such-room", name, known)));
    };
    if venue.talks.get(id).is_some_and(Talk::is_hosted) {
        return Err(Denial::refused(text!("refusal-hosts-itself", id)));
    }
    Ok(leave(venue, id)?)
}

fn take_news(venue: &mut Venue, Down { conversation, mut news }: Down, age: Option<u64>) -> Result<(), Error> {
    match &news {
        FromRoom::Invited { room, .. } => open_invited(venue, &conversation, room)?,
        FromRoom::View { view } if venue.talks.get(&conversation).is_some_and(|talk| is_deserted(talk, view)) => {
            return leave(venue, &conversation);
        }
        FromRoom::Redacted { sender, event_id } => {
            let key = EventKey { sender: sender.clone(), event_id: event_id.clone() };
            // The record of a conversation outlives its running.
            venue.erasures.add(&conversation, key.clone());
            venue.erasures.note_gone_from_room(key);
        }
        FromRoom::Event { event, venue: None } => {
            if let Some(replaced) = &event.replaces {
                return people::correct(venue, &conversation, event, replaced);
            }
        }
        _ => {}
    }
    let Some(transcript) = venue.talks.get(&conversation).map(Talk::transcript) else { return Ok(()) };
    let is_repeat = match &news {
        FromRoom::Event { event, .. } => transcript.event(&event.sender.id, &event.event_id)?.is_some(),
        FromRoom::Decision { decision } => transcript.has_decision(&decision.decision_id)?,
        _ => false,
    };
    let is_view = matches!(news, FromRoom::View { .. });
    if !is_repeat {
        if let FromRoom::Event { event, venue: from } = &mut news {
            event.conversation_id = conversation.clone();
            venue.signatures.check_heard(venue.pending.batch(), event, from.as_ref());
        }
        venue.feed(&conversation, Input::Room { news: news.clone(), age });
        if let FromRoom::Event { event, venue: from } = &news {
            people::follow_up(venue, &conversation, event, from.as_ref())?;
        }
    }
    // Agents are invited to a followed room only once its charter, and so its seats and grants, are known.
    if is_view {
        venue.invite_all_idle();
        people::tell_of_privacy(venue, &conversation)?;
    }
    Ok(())
}

fn note_room(venue: &mut Venue, id: &ConversationId, info: RoomInfo) {
    match (&info.problem, info.alias.as_ref().or(info.id.as_ref())) {
        (Some(problem), _) => tracing::warn!("the room of {id}: {problem}"),
        (None, Some(room)) => tracing::info!("{id} is the room {room}"),
        (None, None) => {}
    }
    venue.talks.set_room(id, info);
}

fn open_followed(venue: &mut Venue, id: ConversationId, origin: Origin) -> Result<(), Error> {
    match venue.talks.get(&id) {
        None => {
            venue.open_talk(&id, origin)?;
            venue.connect_talks(&[id]);
        }
        // The operator now follows a room that the venue was in only as a guest.
        Some(talk) if talk.is_by_invitation() => {
            venue.set_origin(&id, origin);
            venue.invite_all_idle();
        }
        Some(_) => {}
    }
    Ok(())
}

/// Opens the conversation that a person's invitation names, unless it runs already.
fn open_invited(venue: &mut Venue, id: &ConversationId, room: &str) -> Result<(), Error> {
    let origin = Origin::Invited { room: room.to_owned() };
    // A charter that the operator no longer runs stays closed.
    if venue.talks.get(id).is_some()
        || matches!(venue.data.conversations.get(id.as_str())?, Some(Origin::Hosted { .. }))
    {
        return Ok(());
    }
    tracing::info!("an invitation to {room} has opened the conversation {id}");
    let mut invited = venue.data.invited()?;
    invited.push(id.clone());
    venue.data.set_invited(venue.pending.batch(), invited);
    open_followed(venue, id.clone(), origin)
}

/// A room that the venue is in only by invitation is left once its agents are unwanted, or everyone else has gone.
fn is_deserted(talk: &Talk, view: &RoomView) -> bool {
    let is_wanted = talk.conversation().guests().any(|guest| !view.removed.contains(guest));
    talk.is_by_invitation() && (view.shut_out || !is_wanted || (view.people.is_empty() && view.agents.is_empty()))
}

fn leave(venue: &mut Venue, id: &ConversationId) -> Result<(), Error> {
    let mut invited = venue.data.invited()?;
    invited.retain(|other| other != id);
    venue.data.set_invited(venue.pending.batch(), invited);
    if let Some(Origin::Followed { asked_as, room }) = venue.data.conversations.get(id.as_str())? {
        forget_added(venue, &[&asked_as, &room])?;
    }
    venue.close_talk(id);
    tracing::info!("the venue has left the room of {id}");
    Ok(())
}

fn forget_added(venue: &mut Venue, names: &[&String]) -> Result<(), Error> {
    let mut rooms = venue.data.added_rooms()?;
    rooms.retain(|room| !names.contains(&room));
    venue.data.set_added_rooms(venue.pending.batch(), rooms);
    Ok(())
}

fn is_followed_as(origin: &Origin, name: &str) -> bool {
    matches!(origin, Origin::Followed { asked_as, room } if name == asked_as || name == room)
}

fn uplink_of(venue: &mut Venue) -> Result<&mut Uplink, Denial> {
    venue.uplink.as_mut().ok_or_else(|| Denial::refused(text!("refusal-lan-only")))
}
