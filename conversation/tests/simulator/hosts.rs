//! The types of host, and who may override them.

use serde_json::{Value, json};
use stackchan_conversation::Control;
use stackchan_protocol::{EndpointKind, ErrorCode, HostRuntime, HostType, ParticipantState, Phase};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

fn spoken(sim: &Sim, venue: usize) -> Vec<&str> {
    let sounds = sim.venues[venue].sounds.iter();
    sounds
        .map(
            |sound| {
                if sound.play.text.starts_with("Line") { sound.play.speaker.name.as_str() } else { &sound.play.text }
            },
        )
        .collect()
}

fn judged(host: Value) -> Value {
    json!({"host": host, "members": [{"name": "judge"}, {"name": "a"}, {"name": "b"}, {"name": "mod", "role": "moderator"}]})
}

#[test]
fn the_system_voice_announces_and_hands_over_aloud_at_both_venues() {
    let show = |language, titles: [&str; 2]| {
        let topics = json!([{"title": titles[0], "turns": 2}, {"title": titles[1], "turns": 1}]);
        let charter = json!({"host": {"type": "systemVoice"}, "language": language, "topics": topics});
        let mut sim = Sim::new(charter, &[&[robot("a").named("みどり")], &[robot("b").named("スタックチャン")]]);
        sim.run(60_000);
        assert_eq!((spoken(&sim, HOME), sim.status(AWAY).phase), (spoken(&sim, AWAY), Phase::Resting));
        assert!(sim.gaps(AWAY).iter().all(|gap| *gap == 200), "{:?}", sim.gaps(AWAY));
        let decision = &sim.turns_of(AWAY, "b")[0].decision;
        assert_eq!(
            (decision.host_type, decision.visible_utterance.as_deref()),
            (HostType::SystemVoice, Some(spoken(&sim, HOME)[2]))
        );
        spoken(&sim, HOME).join("/")
    };
    assert_eq!(
        show("ja", ["お茶", "電車"]),
        "最初の話題は「お茶」です。みどりさん、どうぞ。/みどり/続いて、スタックチャン。/スタックチャン/\
         続いての話題は「電車」です。みどりさん、どうぞ。/みどり/話題は以上です。みなさん、ありがとうございました。"
    );
    assert!(show("en", ["tea", "trains"]).starts_with("Our first topic is \"tea\". Over to you, みどり./みどり/"));
}

#[test]
fn a_seat_at_another_venue_assigns_the_turns_and_ends_the_talk_after_its_last_words() {
    let script = vec![
        json!({"act": "hostPrompt", "content": "b, you start."}),
        json!({"act": "hostPrompt", "steer": "next", "targets": ["b"]}),
        json!({"content": "b wins.", "steer": "end"}),
    ];
    let mut judge = robot("judge").answering(Answer::Script(script));
    judge.card.endpoint_kind = EndpointKind::CloudProxy;
    let charter = judged(json!({"type": "agentParticipant", "seat": "judge"}));
    let mut sim =
        Sim::new(charter, &[&[robot("a"), robot("b").answering(Answer::LineTo("a")), robot("mod")], &[judge]]);
    sim.run(60_000);
    assert_eq!(
        sim.picks(),
        ["judge roleMatch", "b explicitAddress", "judge roleMatch", "b manualOverride", "judge roleMatch"]
    );
    assert_eq!((sim.status(AWAY).phase, sim.last_decision(AWAY).host_runtime), (Phase::Ended, HostRuntime::Cloud));
    assert!(sim.was_played(HOME, "b wins.") && sim.was_played(AWAY, "b wins."));
}

#[test]
fn the_talk_goes_on_when_the_hosting_seat_is_silent() {
    let charter = judged(json!({"type": "agentParticipant", "seat": "judge"}));
    let mut sim = Sim::new(charter, &[&[robot("a"), robot("b"), robot("mod"), robot("judge").answering(Answer::Pass)]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 3);
    assert_eq!(sim.speakers(HOME), ["a", "b", "mod"]);
}

#[test]
fn an_operator_or_a_moderator_overrides_every_type_of_host_and_nobody_else_does() {
    let types = ["policy", "systemVoice", "operator"].map(|kind| json!({ "type": kind }));
    for host in types.into_iter().chain([json!({"type": "agentParticipant", "seat": "judge"})]) {
        let slow = |id| robot(id).thinking(10_000);
        let mut sim = Sim::new(judged(host.clone()), &[&[slow("judge"), slow("a")], &[slow("b"), slow("mod")]]);
        sim.run(500);
        let before = sim.picks().len();
        let notices = sim.notices(AWAY).len();
        sim.send(AWAY, "b", json!({"steer": "end"}));
        sim.send(AWAY, "b", json!({"act": "hostPrompt"}));
        sim.person_commands("end", false);
        assert_eq!((sim.errors_to(AWAY, "b"), sim.notices(AWAY).len()), (vec![ErrorCode::NotGranted; 2], notices + 1));

        sim.control(HOME, Control::Next { agent: "b".into() }).unwrap();
        sim.send(AWAY, "mod", json!({"steer": "next", "targets": ["a"]}));
        sim.run(300);
        sim.person_commands("ＮＥＸＴ　＠judge", true);
        assert_eq!(sim.picks()[before..], ["b", "a", "judge"].map(|name| format!("{name} manualOverride")), "{host}");
    }
}

#[test]
fn a_seat_can_undo_its_own_pause_and_mute_but_not_the_operator_s() {
    let robots = ["judge", "a", "b", "mod"].map(|id| robot(id).thinking(10_000));
    let mut sim = Sim::new(judged(json!({"type": "policy"})), &[&robots]);
    let undo = |sim: &mut Sim| {
        sim.send(HOME, "mod", json!({"steer": "unmute", "targets": ["b"]}));
        sim.send(HOME, "mod", json!({"steer": "start"}));
        (sim.status(HOME).phase, sim.status(HOME).agents[2].state == ParticipantState::Muted)
    };
    sim.send(HOME, "mod", json!({"steer": "mute", "targets": ["b"]}));
    sim.send(HOME, "mod", json!({"steer": "pause"}));
    assert_eq!(undo(&mut sim), (Phase::Talking, false));
    sim.control(HOME, Control::Mute { agent: "b".into() }).unwrap();
    sim.control(HOME, Control::Stop).unwrap();
    assert_eq!(undo(&mut sim), (Phase::Paused, true));
    assert!(sim.notices(HOME).last().unwrap().contains("only a person"));
}

#[test]
fn a_hosting_seat_s_end_applies_however_late_it_comes() {
    let charter = judged(json!({"type": "agentParticipant", "seat": "judge"}));
    let mut sim = Sim::new(charter, &[&[robot("a"), robot("b"), robot("mod")], &[robot("judge")]]);
    sim.run(1000);
    sim.cut(AWAY);
    sim.send(AWAY, "judge", json!({"steer": "end"}));
    sim.run(30_000);
    sim.heal(AWAY);
    sim.run(10_000);
    assert_eq!(sim.status(HOME).phase, Phase::Ended);
}
