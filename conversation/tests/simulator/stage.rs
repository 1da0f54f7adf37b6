use serde_json::json;
use stackchan_conversation::{Audience, Caption, Control, Cue, Input, Millis, speech_time};
use stackchan_protocol::{CancelReason, EndpointKind, FromRoom, Phase, PlayId};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

const VOICE: Audience = Audience::Voice { delay: 1000 };

fn seat(sim: &mut Sim, venue: usize, audience: Audience) {
    sim.input(venue, Input::Stage { audience });
}

fn begun(sim: &Sim) -> Vec<(Millis, &Caption, &PlayId, bool)> {
    let cues = sim.venues[HOME].cues.iter();
    cues.filter_map(|(at, cue)| match cue {
        Cue::Begin { line, play_id, is_voiced, .. } => Some((*at, line, play_id, *is_voiced)),
        _ => None,
    })
    .collect()
}

/// Runs until the stage is asked to voice a line of Sakura's, who is at the other venue.
fn voicing_sakura() -> (Sim, PlayId) {
    let mut sim = Sim::two_venues();
    seat(&mut sim, HOME, VOICE);
    sim.run_until(|sim| begun(sim).len() == 3);
    let lines =
        begun(&sim).iter().map(|(_, line, _, by_stage)| (line.speaker.name.clone(), *by_stage)).collect::<Vec<_>>();
    assert_eq!(lines, [("midori".into(), false), ("ao".into(), false), ("sakura".into(), true)]);
    let play_id = begun(&sim)[2].2.clone();
    (sim, play_id)
}

#[test]
fn the_stage_voices_other_venues_in_place_of_a_lent_shell_and_the_next_line_waits_for_it() {
    let (mut sim, play_id) = voicing_sakura();
    sim.run(6000);
    assert_eq!((begun(&sim).len(), sim.venues[HOME].sounds.len()), (3, 2));
    sim.input(HOME, Input::StagePlayed { play_id });
    sim.run(200);
    assert_eq!(begun(&sim)[3].1.speaker.name, "max");
    assert!(
        sim.venues[HOME].cues.iter().any(|(_, cue)| matches!(cue, Cue::Prepare(line) if line.speaker.name == "max"))
    );
}

#[test]
fn a_stage_that_goes_frees_its_line_at_once_and_shells_are_lent_again() {
    let (mut sim, _) = voicing_sakura();
    sim.run(4000);
    seat(&mut sim, HOME, Audience::Absent);
    sim.run(200);
    assert_eq!(sim.venues[HOME].sounds[2].play.speaker.name, "max");
}

#[test]
fn a_stage_that_hangs_costs_one_line() {
    let (mut sim, _) = voicing_sakura();
    let began = sim.now;
    let length = speech_time(&begun(&sim)[2].1.text);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 3);
    assert_eq!(sim.now - began, length + length / 2 + 3000 + 1000 + 200);
    sim.run(60_000);
    assert_eq!(begun(&sim).iter().filter(|line| line.3).count(), 1);
    assert!(sim.venues[HOME].cues.iter().any(|(_, cue)| *cue == Cue::GivenUp));
}

#[test]
fn a_screen_at_any_venue_slows_text_to_reading_pace_and_a_phone_does_not() {
    for (venue, audience, is_slowed) in
        [(HOME, Audience::Phones, false), (HOME, Audience::Screen, true), (AWAY, Audience::Screen, true)]
    {
        let typist = |id| robot(id).without_shell().thinking(10);
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 1000}}), &[&[typist("a"), typist("b")], &[]]);
        seat(&mut sim, venue, audience);
        sim.run(1000);
        let before = sim.lines(HOME).len();
        sim.run(5000);
        assert_eq!(sim.lines(HOME).len() - before <= 3, is_slowed, "{audience:?} at {venue}");
    }
}

#[test]
fn a_blocked_line_is_not_shown_and_a_deleted_one_is_taken_down() {
    let mut sim = Sim::new(json!({"safety": {"blocked": ["rude"]}}), &[&[robot("a").answering(Answer::Pass)]]);
    seat(&mut sim, HOME, VOICE);
    let mut phone = robot("phone").answering(Answer::Pass);
    phone.card.endpoint_kind = EndpointKind::PhoneCompanion;
    sim.join(HOME, phone);
    sim.person_says("phone, something ru**de**", None);
    let event_id = sim.person_says("see https://example.org **now**", None);
    sim.run_until(|sim| !begun(sim).is_empty());
    assert!(!format!("{:?} {:?}", sim.venues[HOME].cues, sim.frames_to(HOME, "phone")).contains("something"));
    let key = begun(&sim)[0].1.key.clone();
    let play_id = begun(&sim)[0].2.clone();
    assert_eq!(begun(&sim)[0].1.text, "see a link now");
    sim.room_tells(FromRoom::Redacted { sender: "@guest:example.org".parse().unwrap(), event_id });
    sim.run(100);
    for expected in [Cue::Retract(key), Cue::Done { play_id, is_cut: true }] {
        assert!(sim.venues[HOME].cues.iter().any(|(_, cue)| *cue == expected), "{expected:?}");
    }
}

#[test]
fn the_stop_button_silences_one_venue_until_it_is_lifted_and_start_does_not_lift_it() {
    let mut sim = Sim::two_venues();
    seat(&mut sim, HOME, VOICE);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 1);
    sim.input(HOME, Input::Silence { on: true });
    assert!(sim.cancels_to(HOME, "midori").iter().any(|it| it.play_id.is_some() && it.reason == CancelReason::Stopped));
    sim.control(HOME, Control::Start).unwrap();
    sim.person_says("midori, hello?", None);
    sim.run(60_000);
    assert_eq!(sim.venues[HOME].sounds.len(), 1);
    assert!(begun(&sim).iter().all(|line| !line.3) && sim.venues[AWAY].sounds.len() > 10);
    sim.input(HOME, Input::Silence { on: false });
    seat(&mut sim, HOME, Audience::Absent);
    sim.run_until(|sim| sim.venues[HOME].sounds.iter().any(|sound| sound.play.speaker.name == "ao"));
}

#[test]
fn a_raised_hand_gets_the_next_turn_and_ends_a_rest() {
    let ring = [robot("a").answering(Answer::LineTo("b")), robot("b").answering(Answer::LineTo("a")), robot("c")];
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 4}}), &[&ring]);
    for _ in 0..2 {
        let picked = sim.picks().len();
        sim.input(HOME, Input::RaiseHand { agent: "c".parse().unwrap() });
        sim.run_until(|sim| sim.status(HOME).phase == Phase::Resting);
        assert_eq!(sim.picks()[picked], "c raisedHand");
        assert_eq!(sim.picks()[picked..].iter().filter(|pick| pick.ends_with("raisedHand")).count(), 1);
    }
}

#[test]
fn a_shell_for_its_own_lines_is_never_lent() {
    let mut phone = robot("phone");
    phone.card.capabilities.own_lines_only = true;
    let mut sim = Sim::new(json!({}), &[&[phone], &[robot("b")]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 6);
    let sounds = &sim.venues[HOME].sounds;
    assert!(!sounds.is_empty() && sounds.iter().all(|sound| sound.play.speaker.name == "phone"));
}

#[test]
fn a_phone_that_drops_out_in_mid_line_is_not_waited_for() {
    let mut phone = robot("phone").saying(&"あ".repeat(200)).speaking(None);
    phone.card.endpoint_kind = EndpointKind::BrowserSimulator;
    let mut sim = Sim::new(json!({}), &[&[phone, robot("b")]]);
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 1);
    sim.disconnect(HOME, "phone");
    sim.run(3200);
    assert_eq!(sim.venues[HOME].sounds.len(), 2);
}
