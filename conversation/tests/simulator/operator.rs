use serde_json::json;
use stackchan_conversation::{Control, Refusal};
use stackchan_protocol::{CancelReason, ErrorCode, HostRuntime, ParticipantState, Phase, ReasonCode};

use crate::sim::{AWAY, HOME, Sim, robot};

#[test]
fn stop_silences_at_once_and_start_goes_on() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.venues[HOME].drafts.len() == 2);
    sim.control(HOME, Control::Stop).unwrap();
    assert_eq!(sim.venues[HOME].sounds[0].end, sim.now);
    assert_eq!(sim.cancels_to(HOME, "ao")[0].reason, CancelReason::Stopped);
    sim.person_says("hello?", None);
    sim.run(30_000);
    assert_eq!((sim.speakers(AWAY), sim.venues[AWAY].sounds.len()), (vec!["midori", "guest"], 1));
    sim.control(HOME, Control::Start).unwrap();
    sim.run_until(|sim| sim.lines(AWAY).len() == 5);
}

#[test]
fn mute_cancels_a_draft_and_keeps_the_agent_out_until_unmuted() {
    for muted_at in [HOME, AWAY] {
        let mut sim = Sim::two_venues();
        sim.run_until(|sim| sim.venues[AWAY].drafts.len() == 1);
        sim.control(muted_at, Control::Mute { agent: "sakura".into() }).unwrap();
        sim.run(60_000);
        assert_eq!((sim.turns_of(AWAY, "sakura").len(), sim.speakers(HOME).contains(&"sakura")), (1, false));
        assert_eq!(sim.status(HOME).agents[2].state, ParticipantState::Muted);
        sim.control(muted_at, Control::Unmute { agent: "sakura".into() }).unwrap();
        sim.run_until(|sim| sim.speakers(HOME).contains(&"sakura"));
    }
}

#[test]
fn a_follower_s_operator_silences_only_that_venue() {
    let mut sim = Sim::two_venues();
    sim.run(3000);
    assert_eq!(sim.control(AWAY, Control::End), Err(Refusal::NotHome));
    sim.control(AWAY, Control::Stop).unwrap();
    sim.run(30_000);
    assert!(sim.venues[AWAY].sounds.len() == 1 && sim.lines(AWAY).len() > 10);
}

#[test]
fn an_operator_host_gives_each_turn() {
    let mut sim = Sim::new(json!({"host": {"type": "operator"}}), &[&[robot("a")], &[robot("b")]]);
    sim.run(30_000);
    assert_eq!(sim.control(HOME, Control::Next { agent: "z".into() }), Err(Refusal::UnknownParticipant("z".into())));
    sim.control(HOME, Control::Next { agent: "b".into() }).unwrap();
    sim.run(30_000);
    let decision = &sim.turns_of(AWAY, "b")[0].decision;
    assert_eq!(
        (decision.reason_code, decision.host_runtime),
        (ReasonCode::ManualOverride, HostRuntime::OperatorConsole)
    );
    assert_eq!(sim.speakers(HOME), ["b"]);
}

#[test]
fn after_the_end_nothing_is_accepted_even_after_a_restart_until_it_is_reopened() {
    let mut sim = Sim::new(json!({}), &[&[robot("a"), robot("b")]]);
    sim.run_until(|sim| sim.venues[HOME].drafts.len() == 2);
    sim.control(HOME, Control::End).unwrap();
    assert_eq!(sim.cancels_to(HOME, "b")[0].reason, CancelReason::Ended);
    sim.restart(HOME);
    sim.join(HOME, robot("c"));
    sim.send(HOME, "c", json!({"act": "reaction", "content": "nod"}));
    assert_eq!(sim.errors_to(HOME, "c"), [ErrorCode::ConversationEnded; 2]);
    assert_eq!((sim.control(HOME, Control::Start), sim.status(HOME).phase), (Err(Refusal::Ended), Phase::Ended));

    sim.reconnect(HOME, "a");
    sim.reconnect(HOME, "b");
    sim.control(HOME, Control::Reopen).unwrap();
    sim.run_until(|sim| sim.lines(HOME).len() == 4);
}
