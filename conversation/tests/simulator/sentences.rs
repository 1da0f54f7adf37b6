//! Lines that are said while they are written, and that stop for people.

use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use stackchan_conversation::{Audience, Control, Cue, Input};
use stackchan_protocol::{CancelReason, ConversationEvent, Draft, GatewayFrame, Reaction};

use crate::{
    company::{ask, hears},
    sim::{AWAY, Answer, HOME, Robot, Sim, robot},
};

/// It takes a second for each sentence, and answers only when the test does it.
fn by_sentence(name: &str) -> Robot {
    let mut robot = robot(name).speaking(Some(1000)).answering(Answer::Never);
    robot.card.capabilities.sentences = true;
    robot
}

/// Midori has just been asked something aloud.
fn asked(mut charter: Value, midori: Robot) -> Sim {
    charter["limits"] = json!({"robot_turns": 0, "turn_timeout_ms": 5000});
    let mut sim = Sim::new(charter, &[&[midori], &[robot("far").without_ghost()]]);
    sim.run(1000);
    hears(&mut sim, "midori", "What is this?");
    sim
}

fn writes(sim: &mut Sim, text: &str, is_whole: bool) {
    let turn = sim.turns_of(HOME, "midori").last().unwrap().decision.decision_id.clone();
    let event = json!({"conversationId": "lobby", "eventId": turn, "decisionId": turn, "content": text});
    let draft: Box<Draft> = serde_json::from_value(event).unwrap();
    let agent = "midori".parse().unwrap();
    sim.input(HOME, if is_whole { Input::Draft { agent, draft } } else { Input::Partial { agent, draft } });
}

fn sounds(sim: &Sim) -> Vec<&str> {
    sim.venues[HOME].sounds.iter().map(|sound| sound.play.text.as_str()).collect()
}

fn lines_of_midori(sim: &Sim, venue: usize) -> Vec<&str> {
    sim.lines(venue)
        .into_iter()
        .filter(|line| line.sender.name == "midori")
        .filter_map(ConversationEvent::text)
        .collect()
}

fn interruptions(sim: &Sim, venue: usize) -> Vec<(usize, CancelReason)> {
    sim.events(venue)
        .filter_map(|(_, event)| event.interruption.as_ref())
        .map(|it| (it.said_chars, it.reason))
        .collect()
}

#[test]
fn the_first_sentence_sounds_while_the_rest_is_written_and_all_are_one_line() {
    let mut sim = asked(json!({}), by_sentence("midori"));
    writes(&mut sim, "A robot.", false);
    assert_eq!((sounds(&sim), lines_of_midori(&sim, HOME).len()), (vec!["A robot."], 0));
    sim.run(1500);
    writes(&mut sim, "A robot. It **talks**.", false);
    writes(&mut sim, "A robot. It **talks**. Try it!", true);
    sim.run(5000);
    assert_eq!((sounds(&sim), sim.gaps(HOME)), (vec!["A robot.", "It talks.", "Try it!"], vec![500, 0]));
    for venue in [HOME, AWAY] {
        assert_eq!(lines_of_midori(&sim, venue), ["A robot. It **talks**. Try it!"]);
        assert_eq!(sim.lines(venue)[1].answers, [sim.lines(venue)[0].event_id.clone()]);
    }
}

#[test]
fn a_shell_that_takes_no_sentences_gets_one_play_and_no_filler() {
    let mut sim = asked(json!({}), robot("midori").answering(Answer::Never));
    writes(&mut sim, "A robot.", false);
    sim.run(2000);
    writes(&mut sim, "A robot. It talks.", true);
    assert_eq!(sounds(&sim), ["A robot. It talks."]);
}

#[test]
fn a_later_sentence_that_fails_screening_is_neither_said_nor_recorded() {
    let mut sim = asked(json!({"safety": {"blocked": ["bad word"]}}), by_sentence("midori"));
    for text in ["One.", "One. Two is bad", "One. Two is bad word. Three."] {
        writes(&mut sim, text, false);
    }
    sim.run(9000);
    assert_eq!((sounds(&sim), lines_of_midori(&sim, AWAY)), (vec!["One.", "Two is bad"], vec!["One. Two is bad"]));
    assert_eq!((interruptions(&sim, HOME), interruptions(&sim, AWAY)), (vec![(15, CancelReason::Safety)], vec![]));
}

#[test]
fn sentences_that_came_before_a_timeout_are_said_by_every_kind_of_shell() {
    for midori in [by_sentence("midori"), robot("midori").answering(Answer::Never)] {
        let mut sim = asked(json!({}), midori);
        writes(&mut sim, "A robot.", false);
        sim.run(9000);
        assert_eq!((sounds(&sim), lines_of_midori(&sim, HOME)), (vec!["A robot."], vec!["A robot."]));
        assert!(sim.lines(HOME)[1].cut_short);
    }
}

#[test]
fn a_robot_stops_for_a_person_at_the_end_of_its_sentence_and_the_answer_is_made_meanwhile() {
    for is_whole in [false, true] {
        let mut sim = asked(json!({}), by_sentence("midori"));
        writes(&mut sim, "One. Two. Three.", is_whole);
        sim.run(1500);
        hears(&mut sim, "midori", "How much does it cost?");
        assert_eq!(sim.turns_of(HOME, "midori").len(), 2);
        writes(&mut sim, "Ten dollars.", false);
        sim.run(2000);
        assert_eq!((sounds(&sim), sim.gaps(HOME)), (vec!["One.", "Two.", "Ten dollars."], vec![0, 200]));
        assert_eq!(lines_of_midori(&sim, HOME), [if is_whole { "One. Two. Three." } else { "One. Two." }]);
        assert_eq!(interruptions(&sim, HOME), [(9, CancelReason::PersonSpoke)]);
        assert!(sim.events_to(HOME, "midori").iter().any(|event| event.interruption.is_some()));
    }
}

#[test]
fn it_goes_on_if_the_charter_says_so_or_another_person_waits_for_the_rest() {
    for yields in [false, true] {
        let mut sim = asked(json!({"manners": {"yield_to_people": yields}}), by_sentence("midori"));
        writes(&mut sim, "One.", false);
        if yields {
            drop(ask(&mut sim, "hana", "And me?"))
        } else {
            hears(&mut sim, "midori", "How much does it cost?")
        }
        writes(&mut sim, "One. Two.", true);
        sim.run(2100);
        assert_eq!((&sounds(&sim)[..2], interruptions(&sim, HOME).len()), (&["One.", "Two."][..], 0));
    }
}

#[test]
fn a_late_answer_gets_a_nod_and_a_filler_that_varies_and_is_in_no_record() {
    let mut sim = asked(json!({}), by_sentence("midori"));
    let is_a_nod = |frame: &&GatewayFrame| matches!(frame, GatewayFrame::React(it) if it.reaction == Reaction::Nod);
    assert!(sim.frames_to(HOME, "midori").iter().any(is_a_nod));
    let asked_at = sim.now;
    for (question, thinks) in
        [("Who made all of these?", 900), ("これは何でできているの？", 600), ("どこで買えますか？", 900), ("", 900)]
    {
        sim.run(thinks);
        writes(&mut sim, "Yes.", true);
        sim.run(4000);
        hears(&mut sim, "midori", question);
    }
    assert_eq!(sounds(&sim), ["Hmm,", "Yes.", "Yes.", "うーん、", "Yes.", "そうだなあ、", "Yes."]);
    assert_eq!((sim.venues[HOME].sounds[0].start - asked_at, sim.gaps(HOME)[0]), (700, 0));
    assert!(sim.events(HOME).all(|(_, event)| event.text() != Some("Hmm,")));
}

#[test]
fn a_shell_s_lead_in_counts_towards_the_pause() {
    let mut robots = [robot("midori"), robot("ao")];
    robots.iter_mut().for_each(|robot| robot.card.capabilities.lead_in_ms = 100);
    let mut sim = Sim::new(json!({}), &[&robots]);
    sim.run_until(|sim| sim.gaps(HOME).len() == 2);
    assert_eq!(sim.gaps(HOME), [100, 100]);
}

#[test]
fn the_stage_voices_a_line_by_sentence_and_markup_becomes_a_face_and_a_gesture() {
    let mut sim = asked(json!({}), by_sentence("midori").without_shell());
    sim.input(HOME, Input::Stage { audience: Audience::Voice { delay: 0 } });
    writes(&mut sim, "midori: *nods* Yes 😊. It is.", false);
    let begun = |sim: &Sim| {
        let cues = sim.venues[HOME].cues.iter().map(|(_, cue)| cue.clone());
        let Some(Cue::Begin { line, play_id, reactions, .. }) = cues.rev().find(|cue| matches!(cue, Cue::Begin { .. }))
        else {
            panic!()
        };
        let nods = reactions.contains(&(line.speaker.id.clone(), Reaction::Nod));
        (json!([line.before, line.text, line.emotion, nods]), play_id)
    };
    let (first, play_id) = begun(&sim);
    sim.input(HOME, Input::StagePlayed { play_id });
    assert_eq!([first, begun(&sim).0], [json!(["", "Yes.", "happy", true]), json!(["Yes.", "It is.", "happy", false])]);
}

#[test]
fn whatever_befalls_a_line_all_that_was_said_is_recorded_once_and_the_talk_goes_on() {
    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut sim = asked(json!({"manners": {"fillers": false}}), by_sentence("midori"));
        let turn = sim.last_decision(HOME).decision_id.clone();
        let mut text = String::new();
        for number in 0..4 {
            if sim.turns_of(HOME, "midori").last().unwrap().decision.decision_id != turn
                || !lines_of_midori(&sim, HOME).is_empty()
            {
                break;
            }
            text = format!("{text} Part {number} here.").trim().to_owned();
            writes(&mut sim, &text, number == 3);
            sim.run(random.random_range(0..1800));
            let agent = "midori".to_owned();
            match random.random_range(0..14) {
                0 => hears(&mut sim, "midori", "Wait, I have a question"),
                1 => sim.control(HOME, Control::Skip).unwrap(),
                2 => sim.control(HOME, Control::Stop).unwrap(),
                3 => sim.control(HOME, Control::Mute { agent }).unwrap(),
                4 => sim.control(HOME, Control::Next { agent }).unwrap(),
                5 => sim.disconnect(HOME, "midori"),
                6 => sim.input(HOME, Input::Removed { agent: agent.parse().unwrap() }),
                7 => sim.control(HOME, Control::End).unwrap(),
                _ => {}
            }
        }
        sim.run(30_000);
        let lines = lines_of_midori(&sim, HOME);
        assert!(
            lines.len() == 1 && lines[0].starts_with(&sounds(&sim).join(" ")),
            "seed {seed}: {lines:?}, {:?}",
            sounds(&sim)
        );
        assert!(sim.gaps(HOME).iter().all(|gap| *gap >= 0), "seed {seed}");
        assert_eq!(sim.venues[HOME].shells.conversations().count(), 0, "seed {seed}");
    }
}
