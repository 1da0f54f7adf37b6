use std::collections::BTreeSet;

use serde_json::json;
use stackchan_conversation::Control;
use stackchan_protocol::{CancelReason, ErrorCode, GatewayFrame, Joined, ParticipantState};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

fn last_joined<'a>(sim: &'a Sim, venue: usize, agent: &str) -> &'a Joined {
    let mut frames = sim.frames_to(venue, agent).into_iter().rev();
    frames.find_map(|frame| if let GatewayFrame::Joined(joined) = frame { Some(joined) } else { None }).unwrap()
}

#[test]
fn a_reconnect_resumes_the_seat_and_the_open_turn() {
    let charter = json!({"topics": ["tea"], "members": [{"name": "one"}, {"name": "two", "brief": "be brief"}]});
    let mut sim =
        Sim::new(charter, &[&[robot("a").in_seat("one"), robot("b").in_seat("two").answering(Answer::Never)]]);
    sim.run_until(|sim| sim.has_picked(HOME, "b"));
    sim.disconnect(HOME, "b");
    sim.run(2000);
    sim.reconnect(HOME, "b");

    let joined = last_joined(&sim, HOME, "b");
    assert_eq!((joined.seat.as_deref(), joined.summary.current_topic.as_deref()), (Some("two"), Some("tea")));
    assert_eq!(joined.summary.last_speaker.as_ref().unwrap().name, "a");
    assert!(joined.briefing.contains("be brief") && !last_joined(&sim, HOME, "a").briefing.contains("be brief"));
    let turns = sim.turns_of(HOME, "b");
    assert_eq!((&turns[1].decision, turns[1].timeout_ms), (&turns[0].decision, 13_000));
    assert_eq!(sim.events_to(HOME, "b").len(), 1, "a line is never replayed");
}

#[test]
fn an_agent_that_drops_out_is_not_picked_at_any_venue_and_loses_its_place_after_ten_minutes() {
    let mut sim = Sim::two_venues();
    sim.run(500);
    sim.disconnect(AWAY, "max");
    sim.run(599_000);
    let picked = |(_, decision): (_, &stackchan_protocol::HostDecision)| decision.selected_speaker.clone();
    assert!(sim.timed_decisions(HOME).filter_map(picked).all(|speaker| speaker.name != "max"));
    assert_eq!(sim.status(HOME).agents[3].state, ParticipantState::Offline);
    sim.run(2000);
    assert_eq!(sim.status(HOME).agents.len(), 3);
}

#[test]
fn a_turn_waits_five_seconds_for_its_speaker_to_come_back() {
    let mut sim = Sim::new(json!({}), &[&[robot("a"), robot("b"), robot("c")]]);
    sim.disconnect(HOME, "a");
    sim.run_until(|sim| sim.has_picked(HOME, "b"));
    assert_eq!(sim.now, 1000 + 5000);
}

#[test]
fn seats_are_checked_across_venues_and_a_repeated_join_is_harmless() {
    let mut sim =
        Sim::new(json!({"members": [{"name": "one"}, {"name": "two"}]}), &[&[robot("a").in_seat("one")], &[]]);
    sim.run(200);
    for robot in [robot("b"), robot("b").in_seat("nine"), robot("b").in_seat("one")] {
        sim.join(AWAY, robot);
    }
    assert_eq!(sim.errors_to(AWAY, "b"), [ErrorCode::SeatRequired, ErrorCode::UnknownSeat, ErrorCode::SeatTaken]);
    sim.join(HOME, robot("a").in_seat("two"));
    assert_eq!((last_joined(&sim, HOME, "a").seat.as_deref(), sim.status(HOME).agents.len()), (Some("one"), 1));
}

#[test]
fn leaving_drops_the_draft_and_frees_the_floor() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.venues[AWAY].drafts.len() == 1);
    sim.send(AWAY, "sakura", json!({"act": "leave"}));
    sim.run(300);
    assert_eq!(sim.cancels_to(AWAY, "sakura")[0].reason, CancelReason::Left);
    assert!(sim.has_picked(HOME, "max") && !sim.speakers(HOME).contains(&"sakura"));
}

#[test]
fn a_newcomer_gets_no_line_from_before_it_came() {
    let mut sim = Sim::new(json!({}), &[&[robot("a"), robot("b")]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 3);
    sim.run(10);
    sim.join(HOME, robot("c"));
    let question = sim.person_says("and you?", Some((HOME, "c")));
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
    assert_eq!(sim.events_to(HOME, "c").iter().map(|event| &event.event_id).collect::<Vec<_>>(), [&question]);
}

#[test]
fn a_room_narrows_a_follower_s_grant_but_never_widens_it() {
    let charter = json!({"grants": {"canAccessHostTools": true, "canPerformOwnShellReactions": false}});
    let sim = Sim::new(charter, &[&[robot("a")], &[robot("b")]]);
    let home = last_joined(&sim, HOME, "a").capability_grant;
    let away = last_joined(&sim, AWAY, "b").capability_grant;
    assert!(home.can_access_host_tools && !away.can_access_host_tools && !away.can_perform_own_shell_reactions);
}

#[test]
fn a_restart_cancels_the_open_turn_and_the_talk_goes_on_with_new_ids() {
    for (venue, speaker, other) in [(HOME, "ao", "midori"), (AWAY, "sakura", "max")] {
        let mut sim = Sim::two_venues();
        sim.run_until(|sim| sim.venues[venue].drafts.iter().any(|(agent, _)| agent.as_str() == speaker));
        let draft = serde_json::to_value(&sim.venues[venue].drafts.last().unwrap().1).unwrap();
        sim.restart(venue);
        sim.reconnect(venue, speaker);
        sim.reconnect(venue, other);
        sim.send(venue, speaker, draft.clone());
        assert_eq!(sim.cancels_to(venue, speaker)[0].reason, CancelReason::Restarted);

        let before = sim.lines(HOME).len();
        sim.run(15_000);
        assert!(sim.lines(HOME).len() >= before + 3);
        assert!(sim.lines(HOME).iter().all(|line| line.content != draft["content"]));
        let ids: Vec<_> = sim.timed_decisions(HOME).map(|(_, decision)| &decision.decision_id).collect();
        assert!(ids.is_sorted() && ids.iter().collect::<BTreeSet<_>>().len() == ids.len());
    }
}

#[test]
fn each_agent_is_in_one_of_five_states() {
    use ParticipantState::*;
    let mut sim = Sim::two_venues();
    sim.control(HOME, Control::Mute { agent: "ao".into() }).unwrap();
    sim.disconnect(AWAY, "max");
    sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
    let states = |sim: &Sim| sim.status(HOME).agents.iter().map(|agent| agent.state).collect::<Vec<_>>();
    assert_eq!(states(&sim), [Speaking, Muted, Listening, Offline]);
    sim.control(HOME, Control::Stop).unwrap();
    assert_eq!(states(&sim), [Available, Muted, Available, Offline]);
}
