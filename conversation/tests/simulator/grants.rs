//! Each of the six permissions, changed in mid-talk, and what expires.

use serde_json::{Value, json};
use stackchan_conversation::Control;
use stackchan_protocol::{CancelReason, ErrorCode, GatewayFrame, RequestState};

use crate::{
    requests::team,
    sim::{AWAY, Answer, HOME, Sim, robot},
};

fn grant(sim: &mut Sim, venue: usize, agent: &str, change: Value) {
    sim.control(venue, Control::Grant { agent: agent.into(), grant: serde_json::from_value(change).unwrap() }).unwrap();
    sim.run(200);
}

fn use_tool(tool: &str) -> Value {
    json!({"act": "request", "targets": ["worker"], "content": "please", "request": {"tool": tool}})
}

#[test]
fn taking_speech_away_cancels_the_draft_also_from_the_home_and_the_agent_is_told() {
    for venue in [HOME, AWAY] {
        let mut sim = Sim::two_venues();
        sim.run_until(|sim| sim.venues[AWAY].drafts.len() == 1);
        grant(&mut sim, venue, "sakura", json!({"canSpeak": false}));
        sim.send(AWAY, "sakura", json!({"messageKind": "broadcast", "content": "hey"}));
        sim.run(30_000);
        assert!(!sim.speakers(HOME).contains(&"sakura") && sim.errors_to(AWAY, "sakura") == [ErrorCode::NotGranted]);
        let is_told = |frame: &&GatewayFrame| matches!(frame, GatewayFrame::Grant { capability_grant, .. } if !capability_grant.can_speak);
        assert!(sim.frames_to(AWAY, "sakura").iter().any(is_told));
        grant(&mut sim, venue, "sakura", json!({"canSpeak": true}));
        sim.run_until(|sim| sim.speakers(HOME).contains(&"sakura"));
    }
}

#[test]
fn one_that_may_not_be_addressed_gets_no_directed_speech_from_anywhere() {
    let mut sim = team(json!({}));
    grant(&mut sim, HOME, "third", json!({"canReceiveDirectedSpeech": false}));
    sim.tell("lead", json!({"private": true, "targets": ["third"], "content": "psst"}));
    sim.tell("worker", json!({"messageKind": "report", "targets": ["third"], "content": "hey"}));
    sim.person_says("hello", Some((HOME, "third")));
    sim.run(200);
    assert_eq!(
        (sim.errors_to(HOME, "lead"), sim.picks()),
        (vec![ErrorCode::NotGranted], vec!["lead longestSilent".to_owned()])
    );
    assert!(sim.events_to(HOME, "third").is_empty());
}

#[test]
fn without_reactions_a_shell_neither_makes_nor_gets_any() {
    let mut sim = Sim::two_venues();
    grant(&mut sim, HOME, "ao", json!({"canPerformOwnShellReactions": false}));
    sim.send(HOME, "ao", json!({"act": "reaction", "content": "nod"}));
    sim.run(20_000);
    let reacts = |agent| sim.frames_to(HOME, agent).iter().any(|frame| matches!(frame, GatewayFrame::React(_)));
    assert_eq!((reacts("midori"), reacts("ao"), sim.errors_to(HOME, "ao")), (true, false, vec![ErrorCode::NotGranted]));
}

#[test]
fn a_request_for_an_agent_s_own_tool_reaches_it_only_with_its_own_venue_s_grant() {
    let mut sim = team(json!({}));
    grant(&mut sim, HOME, "worker", json!({"canUseOwnBusinessTools": true}));
    sim.tell("lead", use_tool("drill"));
    assert_eq!(sim.state(), RequestState::Rejected);
    sim.make("lead", "resubmit", "R-001");
    assert!(sim.state() == RequestState::Rejected && sim.events_to(AWAY, "worker").is_empty());

    grant(&mut sim, AWAY, "worker", json!({"canUseOwnBusinessTools": true}));
    sim.tell("lead", use_tool("saw"));
    sim.make("lead", "resubmit", "R-001");
    assert_eq!((sim.state(), sim.events_to(AWAY, "worker").len()), (RequestState::Pending, 1));
}

#[test]
fn a_request_for_a_host_s_tool_needs_the_asker_s_grant_at_both_venues() {
    let mut sim = team(json!({"tools": [{"name": "door", "owner": "lead"}]}));
    let open_door = json!({"act": "request", "content": "open", "request": {"tool": "door"}});
    for asker in ["third", "worker"] {
        sim.tell(asker, open_door.clone());
        assert!(sim.last_error(usize::from(asker == "worker"), asker).message.contains("canAccessHostTools"));
    }
    grant(&mut sim, AWAY, "worker", json!({"canAccessHostTools": true}));
    sim.tell("worker", open_door);
    assert!(sim.state() == RequestState::Rejected && sim.events_to(HOME, "lead").is_empty());
    grant(&mut sim, HOME, "worker", json!({"canAccessHostTools": true}));
    sim.make("worker", "resubmit", "R-1001");
    assert_eq!((sim.state(), sim.events_to(HOME, "lead").len()), (RequestState::Pending, 1));
}

#[test]
fn bringing_another_agent_in_takes_the_host_s_tools() {
    let mut sim = team(json!({}));
    let invite = json!({"act": "invite", "contentType": "application/json", "content": {"agent": "guest-robot"}});
    sim.tell("lead", invite.clone());
    grant(&mut sim, HOME, "lead", json!({"canAccessHostTools": true}));
    sim.tell("lead", invite);
    assert_eq!(
        (sim.errors_to(HOME, "lead").len(), &sim.venues[HOME].invited[..]),
        (1, &["guest-robot".parse().unwrap()][..])
    );
}

#[test]
fn a_seat_sees_as_much_of_the_transcript_as_its_grant_says_also_after_a_restart() {
    let seat = |name, visibility| json!({"name": name, "grants": {"transcriptVisibility": visibility}});
    let seats = [seat("none", "none"), seat("since", "sinceJoin"), seat("full", "full")];
    let mut sim = Sim::new(json!({"host": {"type": "operator"}, "members": seats}), &[&[]]);
    sim.person_says("before", None);
    sim.run(1000);
    ["none", "since", "full"].into_iter().for_each(|name| sim.join(HOME, robot(name).answering(Answer::Never)));
    sim.restart(HOME);
    ["none", "since", "full"].into_iter().for_each(|name| sim.reconnect(HOME, name));
    sim.control(HOME, Control::Next { agent: "since".into() }).unwrap();
    assert_eq!(sim.turns_of(HOME, "since")[0].reply_to, None);
    sim.person_says("after", None);
    sim.person_says("for you", Some((HOME, "none")));
    sim.run(1000);
    let heard =
        |agent| sim.events_to(HOME, agent).iter().filter_map(|event| event.text()).collect::<Vec<_>>().join(", ");
    assert_eq!([heard("none"), heard("since"), heard("full")], ["for you", "after, for you", "before, after, for you"]);
}

#[test]
fn an_expired_event_is_refused_cancelled_or_kept_as_history() {
    let stale = json!({"content": "soon stale", "expiresInMs": 500});
    let mut sim =
        Sim::new(json!({}), &[&[robot("a"), robot("b").answering(Answer::Script(vec![stale]))], &[robot("c")]]);
    sim.venues[HOME].conversation.set_wall_clock(sim.now, 1_800_000_000_000);
    sim.send(HOME, "a", json!({"act": "hello", "expiresAt": "2027-01-15T16:59:59+09:00"}));
    sim.send(HOME, "a", json!({"act": "hello", "expiresAt": "2027-01-15T17:00:01+09:00"}));
    sim.send(HOME, "a", json!({"act": "hello", "expiresInMs": 50}));
    sim.run(10_000);
    assert_eq!(
        (sim.errors_to(HOME, "a"), sim.cancels_to(HOME, "b")[0].reason),
        (vec![ErrorCode::Expired], CancelReason::Expired)
    );
    assert_eq!(sim.events(AWAY).take(2).map(|(_, event)| event.history).collect::<Vec<_>>(), [false, true]);
    assert!(!sim.was_played(HOME, "soon stale"));
}

#[test]
fn an_owner_is_told_to_stop_even_once_the_grant_is_gone_and_only_the_owner_is_asked() {
    let mut sim = team(json!({"tools": [{"name": "door", "owner": "lead"}], "grants": {"canAccessHostTools": true}}));
    sim.tell("third", use_tool("door"));
    assert!(sim.last_error(HOME, "third").message.contains("goes to its owner, lead"));
    sim.tell("third", json!({"act": "request", "request": {"tool": "door"}}));
    sim.make("lead", "approve", "R-001");
    sim.make("lead", "start", "R-001");
    grant(&mut sim, HOME, "third", json!({"canAccessHostTools": false}));
    sim.make("third", "revert", "R-001");
    assert_eq!(sim.events_to(HOME, "lead")[1].request.as_ref().unwrap().state, Some(RequestState::Reverted));
}
