//! Weighing the seats and names that members of the room claim, and a person's yes or no to them.

use stackchan_protocol::{Intent, ParticipantId, text};

use crate::{
    Objection,
    host::course::Course,
    replies::{Replies, reply},
    roster::{member::Member, names::Names, seating::Table},
    scene::Scene,
    step::Step,
};

/// Works out anew who holds which seat, and under which name each appears.
pub(crate) fn review(scene: &mut Scene, course: &mut Course) {
    let Scene { terms, roster, seating, names, venues, pace, .. } = scene;
    let table = Table { charter: terms.charter(), home: venues.home(), has_started: course.has_started() };
    if seating.review(roster, &table) {
        course.remind();
    }
    let agents = roster.iter().map(|member| (&member.id, member.card.display_name.as_str()));
    let people = roster.people().iter().map(|person| (&person.id, person.name.as_str()));
    // A seat's holder is often named for it.
    let nobody = ParticipantId::host();
    let seats = terms
        .charter()
        .members
        .iter()
        .map(|seat| (roster.in_seat(&seat.name).map_or(&nobody, |holder| &holder.id), seat.name.as_str()));
    let of_room = pace.venues().iter().map(|venue| (&venue.host, venue.name.as_str()));
    let of_cards =
        roster.iter().filter_map(|member| member.venue.as_ref()).map(|venue| (&venue.host, venue.name.as_str()));
    *names = Names::of(agents.chain(people).chain(seats), of_room.chain(of_cards));
    roster.rename_others(|member| names.shown(&member.to_ref(), member.venue_host()));
}

/// Says once for each agent what it waits for. Anyone can bring a card, so these count among the replies to strangers.
pub(crate) fn ask_for_a_yes(scene: &mut Scene, replies: &mut Replies, step: &mut Step) {
    let is_due = |member: &&Member| !member.was_announced && scene.awaits_a_yes(member);
    for member in scene.roster.iter().filter(is_due).cloned().collect::<Vec<_>>() {
        if !replies.allow_one(scene, step.now) {
            return;
        }
        let wish = match &member.claim {
            Some(seat) if scene.lacks_a_seat(&member) => text!("host-wish-seat", seat),
            _ if member.card.capabilities.slow => text!("host-wish-time"),
            _ => text!("host-wish-tool"),
        };
        let venue = scene.venue_of(&member).unwrap_or_default();
        scene.roster.note_announced(&member.id);
        let mut notice = scene.new_notice(step, &text!("host-asks-for-a-yes", venue, wish, name = member.name()));
        notice.intent = Some(Intent::Question);
        reply(scene, step, notice);
    }
}

pub(crate) fn allow(scene: &mut Scene, name: &str) -> Result<(), Objection> {
    let member = claimant_called(scene, name)?;
    if let Some(seat) = &member.claim {
        if let Some(holder) = scene.roster.in_seat(seat).filter(|holder| holder.id != member.id) {
            return Err(text!("refusal-seat-held", seat, name = holder.name()).into());
        }
        // Its card may have changed since the person last looked.
        if member.seat.is_none() && !member.was_announced && scene.awaits_a_yes(&member) {
            scene.roster.note_announced(&member.id);
            return Err(text!("refusal-say-yes-again", seat, name = member.name()).into());
        }
    }
    scene.seating.allow(&member);
    scene.roster.note_change();
    Ok(())
}

pub(crate) fn disallow(scene: &mut Scene, name: &str) -> Result<(), Objection> {
    let member = claimant_called(scene, name)?;
    scene.seating.refuse(&member);
    scene.roster.note_change();
    Ok(())
}

fn claimant_called(scene: &Scene, name: &str) -> Result<Member, Objection> {
    if !scene.venues.is_home() {
        return Err(Objection::NotHome);
    }
    let is_called = |member: &&Member| {
        let names = [member.id.as_str(), member.name(), &member.card.display_name, member.card.agent_id.as_str()];
        !member.is_local() && names.contains(&name)
    };
    let called: Vec<_> = scene.roster.iter().filter(is_called).collect();
    let member = match called[..] {
        [] => scene.member_called(name)?,
        [member] => member,
        _ => {
            let ids: Vec<_> = called.iter().take(8).map(|member| member.id.as_str()).collect();
            return Err(text!("refusal-several-named", ids = ids.join(", ")).into());
        }
    };
    if member.is_local() {
        return Err(text!("refusal-needs-no-yes", name = member.name()).into());
    }
    Ok(member.clone())
}
