use serde_json::json;
use stackchan_conversation::{Control, Conversation, Effect, Input, Setup, Shells, speech_time};
use stackchan_protocol::{CancelReason, Charter, GatewayFrame, Play, Reaction};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

#[test]
fn a_local_shell_voices_other_venues_and_says_whose_line_it_is() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 8);
    let voices = sim.venues[HOME].sounds.iter().map(|sound| (sound.play.speaker.name.as_str(), sound.shell.as_str()));
    let round = [("midori", "midori"), ("ao", "ao"), ("sakura", "midori"), ("max", "ao")];
    assert_eq!(voices.collect::<Vec<_>>(), [round, round].concat());
}

#[test]
fn with_no_shell_here_a_line_takes_its_reading_time() {
    let mut sim = Sim::new(json!({}), &[&[robot("a").without_shell().thinking(0)], &[robot("b").thinking(0)]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 5);
    let lines: Vec<_> = sim.events(HOME).collect();
    let reading: u64 = lines[2..4].iter().map(|(_, line)| speech_time(line.text().unwrap()) + 200).sum();
    assert_eq!(lines[4].0 - lines[2].0, reading);
}

#[test]
fn with_no_shell_anywhere_the_pace_is_text() {
    let typist = |id| robot(id).without_shell().thinking(1);
    let mut sim = Sim::new(json!({}), &[&[typist("a"), typist("b")]]);
    sim.run(30);
    assert_eq!(sim.lines(HOME).len(), 30);
}

#[test]
fn a_shell_that_never_answers_is_passed_over() {
    let mut sim = Sim::new(json!({}), &[&[robot("mute").speaking(None), robot("b")]]);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    let first = &sim.venues[HOME].sounds[0];
    assert_eq!(sim.now - first.start, speech_time(&first.play.text) * 3 / 2 + 3000 + 200);
    let cancel = sim.cancels_to(HOME, "mute")[0];
    assert_eq!((cancel.reason, cancel.play_id.as_ref()), (CancelReason::Timeout, Some(&first.play.play_id)));
}

#[test]
fn three_questions_during_a_line_are_all_heard() {
    let mut sim = Sim::new(json!({}), &[&[robot("a").thinking(0), robot("b").thinking(0)]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 2);
    let robot_line = sim.lines(HOME)[1].text().unwrap().to_owned();
    for text in ["one", "two", "three"] {
        sim.control(HOME, Control::Say { text: text.into(), name: None, to: Vec::new() }).unwrap();
    }
    sim.run(20_000);
    assert_eq!([&robot_line, "one", "two", "three"].map(|text| sim.was_played(HOME, text)), [true; 4]);
    assert_eq!(sim.events_to(HOME, "a").iter().filter(|event| event.sender.name == "Operator").count(), 3);
}

#[test]
fn a_ghost_that_speaks_as_it_answers_gets_its_turn_in_silence() {
    let mut sim = Sim::new(json!({}), &[&[robot("a")], &[robot("blurt").speaking_as_it_answers()]]);
    sim.run_until(|sim| !sim.turns_of(AWAY, "blurt").is_empty());
    assert_eq!(sim.now, sim.venues[AWAY].sounds[0].end + 200);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    assert!(sim.lines(HOME)[1].unscreened && !sim.lines(HOME)[0].unscreened);
    assert!(sim.venues[AWAY].sounds[1].play.already_sounding && !sim.venues[HOME].sounds[1].play.already_sounding);
}

#[test]
fn listeners_turn_to_the_speaker_as_the_line_begins() {
    let placed = |id, position| {
        let mut robot = robot(id);
        robot.card.position = Some(position);
        robot
    };
    let mut sim = Sim::new(json!({}), &[&[placed("a", 1), placed("b", 2), placed("c", 3)]]);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    let reactions = sim.venues[HOME].frames.iter().filter_map(|(at, agent, frame)| match frame {
        GatewayFrame::React(react) if *at == sim.now => Some((agent.as_str(), react.reaction, react.yaw_degrees)),
        _ => None,
    });
    assert_eq!(reactions.collect::<Vec<_>>(), [("a", Reaction::Nod, 40), ("c", Reaction::Look, -40)]);
}

#[test]
fn a_shell_sounds_in_one_conversation_at_a_time() {
    let plays = |effects: &[Effect]| -> Vec<Play> {
        let play = |effect: &Effect| match effect {
            Effect::Send { frame: GatewayFrame::Play(play), .. } => Some(play.clone()),
            _ => None,
        };
        effects.iter().filter_map(play).collect()
    };
    let card = robot("a").answering(Answer::Never).card;
    let mut shells = Shells::default();
    let [(mut first, sounded), (mut second, silent)] = ["first", "second"].map(|id| {
        let charter = Charter::open(id.parse().unwrap());
        let setup = Setup { id: charter.band.clone(), charter: Some(charter), host_mark: 1, boot_mark: 1 };
        let mut conversation = Conversation::new(setup, 0);
        conversation.handle(0, &mut shells, Input::Join { card: Box::new(card.clone()), seat: None });
        let say = Control::Say { text: id.into(), name: None, to: Vec::new() };
        let effects = conversation.control(0, &mut shells, say).unwrap();
        (conversation, plays(&effects))
    });
    assert_eq!((sounded.len(), silent.len()), (1, 0));

    let played = Input::Played { agent: card.agent_id.clone(), play_id: sounded[0].play_id.clone() };
    assert!(first.handle(500, &mut shells, played).contains(&Effect::ShellFreed(card.agent_id)));
    assert_eq!(plays(&second.handle(500, &mut shells, Input::Tick))[0].text, "second");
}

#[test]
fn a_cancelled_ghost_that_speaks_as_it_answers_keeps_the_silence_only_briefly() {
    let mut sim =
        Sim::new(json!({}), &[&[robot("blurt").speaking_as_it_answers().answering(Answer::Never), robot("b")]]);
    sim.person_says("b, hello", None);
    sim.run(80 + 3000 + 200);
    assert!(sim.was_played(HOME, "b, hello"));
}

#[test]
fn a_shell_that_has_rebooted_is_not_waited_for() {
    let mut sim = Sim::new(json!({}), &[&[robot("a").speaking(None), robot("b").thinking(0)]]);
    sim.run_until(|sim| sim.venues[HOME].drafts.len() == 2);
    sim.input(HOME, Input::Connected { card: Box::new(robot("a").card), has_rebooted: true });
    sim.run(200);
    assert_eq!(sim.venues[HOME].sounds.len(), 2);
}

#[test]
fn a_skipped_line_that_cannot_be_cut_short_is_not_talked_over() {
    let mut stubborn = robot("a");
    stubborn.card.capabilities.cannot_stop = true;
    let mut sim = Sim::new(json!({}), &[&[stubborn, robot("b").thinking(10)]]);
    sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
    sim.control(HOME, Control::Skip).unwrap();
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    let sounds = &sim.venues[HOME].sounds;
    assert_eq!(sounds[1].start - sounds[0].start, 2500 + 200);
}
