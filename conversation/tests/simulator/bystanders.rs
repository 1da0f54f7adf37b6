use serde_json::json;
use stackchan_conversation::{Control, Input};
use stackchan_protocol::{ErrorCode, Heard, ParticipantKind};

use crate::sim::{AWAY, HOME, Sim, robot};

fn hears(sim: &mut Sim, agent: &str, text: &str, age_ms: Option<u64>) {
    let heard = Heard { conversation_id: None, text: text.to_owned(), age_ms };
    sim.input(HOME, Input::Heard { agent: agent.parse().unwrap(), heard });
}

fn lines_of_people(sim: &Sim) -> Vec<&str> {
    let lines = sim.lines(HOME).into_iter().filter(|line| line.sender.kind == ParticipantKind::Person);
    lines.map(|line| line.text().unwrap()).collect()
}

#[test]
fn two_robots_hearing_one_sentence_make_one_line_which_is_answered_and_voiced_only_elsewhere() {
    let mut sim = Sim::two_venues();
    sim.run(5000);
    hears(&mut sim, "midori", "今日の天気はどうですか？", None);
    sim.run(900);
    hears(&mut sim, "ao", "きょうの天気はどうですか", None);
    assert_eq!(lines_of_people(&sim), ["今日の天気はどうですか？"]);
    let question = sim.lines(HOME).into_iter().find(|line| line.sender.name == "お客さん").unwrap().event_id.clone();
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
    sim.run(6000);
    assert_eq!([HOME, AWAY].map(|venue| sim.was_played(venue, "今日の天気はどうですか？")), [false, true]);
}

#[test]
fn sentences_are_told_apart_by_their_words_their_ends_and_who_heard_them() {
    let mut sim = Sim::two_venues();
    sim.run(5000);
    hears(&mut sim, "midori", "What is your name?", Some(900));
    sim.run(2000);
    hears(&mut sim, "ao", "Watch his gnome.", Some(2800));
    hears(&mut sim, "ao", "Where is the exit?", Some(100));
    hears(&mut sim, "midori", "What is your name?", None);
    hears(&mut sim, "midori", "…", None);
    hears(&mut sim, "midori", "This was long ago", Some(60_000));
    assert_eq!(lines_of_people(&sim), ["What is your name?", "Where is the exit?", "What is your name?"]);
}

#[test]
fn a_robot_s_own_line_coming_back_through_a_microphone_is_no_person() {
    let mut sim = Sim::new(json!({}), &[&[robot("a").saying("こんにちは、きょうはいい天気ですね。"), robot("b")]]);
    sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
    hears(&mut sim, "b", "きょうはいい天気ですね", None);
    hears(&mut sim, "b", "はい", None);
    assert_eq!(lines_of_people(&sim), ["はい"]);
}

#[test]
fn an_answer_that_repeats_a_part_of_the_question_is_no_echo() {
    for age_ms in [None, Some(100)] {
        let asker = robot("a").saying("ラーメンとカレーライス、どっちが好き？");
        let mut sim = Sim::new(json!({"limits": {"pause_ms": 5000}}), &[&[asker, robot("b")]]);
        sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
        sim.run(4500);
        hears(&mut sim, "b", "カレーライス", age_ms);
        assert_eq!(lines_of_people(&sim), ["カレーライス"]);
    }
}

#[test]
fn the_robots_wait_for_someone_who_has_begun_to_speak_but_not_for_ever() {
    for (noise_ends, wait) in [(true, 3000), (false, 10_000)] {
        let mut sim = Sim::new(json!({}), &[&[robot("a"), robot("b")]]);
        sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
        sim.run(2550);
        let began = sim.now;
        for _ in 0..3 {
            sim.input(HOME, Input::Hearing { agent: "b".parse().unwrap() });
            sim.run(1000);
        }
        if noise_ends {
            hears(&mut sim, "b", "", None);
            sim.input(HOME, Input::Hearing { agent: "b".parse().unwrap() });
        }
        sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
        assert_eq!(sim.venues[HOME].sounds[1].start - began, wait);
    }
}

#[test]
fn a_muted_robot_passes_nothing_on() {
    let mut sim = Sim::two_venues();
    sim.control(HOME, Control::Mute { agent: "ao".into() }).unwrap();
    hears(&mut sim, "ao", "Let me through", None);
    assert_eq!((lines_of_people(&sim).len(), sim.errors_to(HOME, "ao")), (0, vec![ErrorCode::NotGranted]));
}
