//! The rules of taking turns, checked over seeded random runs.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;
use stackchan_conversation::{Control, Hosting};
use stackchan_protocol::{EventId, GatewayFrame, HostDecision, ParticipantKind};

use crate::sim::{Answer, HOME, Robot, Sim, global, robot};

const SEEDS: u64 = 120;

fn random_talk(rng: &mut StdRng) -> Sim {
    let mut venues: Vec<Vec<Robot>> = Vec::new();
    for venue in 0..rng.random_range(2..=3) {
        let robots = (0..rng.random_range(1..=3)).map(|number| {
            let robot = robot(&format!("r{venue}{number}")).thinking(rng.random_range(0..4000));
            let robot = robot.speaking(Some(rng.random_range(500..2800)));
            match rng.random_range(0..8) {
                _ if number == 0 => robot,
                0 => robot.without_shell(),
                1 => robot.speaking_as_it_answers(),
                2 => robot.answering(Answer::Pass),
                3 => robot.answering(Answer::Fail),
                _ => robot,
            }
        });
        venues.push(robots.collect());
    }
    let mut sim =
        Sim::new(json!({"limits": {"robot_turns": 1000}}), &venues.iter().map(Vec::as_slice).collect::<Vec<_>>());
    sim.seed(rng.random());
    sim.delay = 10..=*[50, 300, 1200].choose(rng).unwrap();
    sim
}

fn random_robot(rng: &mut StdRng, sim: &Sim) -> (usize, String) {
    let venue = rng.random_range(0..sim.venues.len());
    let names: Vec<_> = sim.venues[venue].robots.keys().map(ToString::to_string).collect();
    (venue, names.choose(rng).unwrap().clone())
}

fn mend_everything(sim: &mut Sim) {
    for venue in 0..sim.venues.len() {
        sim.heal(venue);
        for name in sim.venues[venue].robots.keys().map(ToString::to_string).collect::<Vec<_>>() {
            if !sim.robot(venue, &name).connected {
                sim.reconnect(venue, &name);
            }
            sim.control(venue, Control::Unmute { agent: name }).unwrap();
        }
    }
}

fn quieten(sim: &mut Sim) {
    sim.control(HOME, Control::Pause).unwrap();
    sim.run(40_000);
}

#[test]
fn every_person_is_answered_and_no_other_robot_line_is_released_first() {
    for seed in 0..SEEDS {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut sim = random_talk(&mut rng);
        let mut questions = Vec::new();
        for number in 0..10 {
            sim.run(rng.random_range(100..12_000));
            let (venue, name) = random_robot(&mut rng, &sim);
            let to = rng.random_bool(0.5).then_some((venue, name.as_str()));
            questions.push(sim.person_says(&format!("question {number}"), to));
        }
        sim.run(60_000);
        quieten(&mut sim);
        for (question, venue) in questions.iter().flat_map(|q| (0..sim.venues.len()).map(move |venue| (q, venue))) {
            assert!(sim.answer_to(venue, question).is_some(), "seed {seed}: {question} was not answered");
            check_nothing_came_between(&sim, venue, question, seed);
        }
        check_safety(&sim, seed);
        check_one_line_ahead(&sim, seed);
    }
}

#[test]
fn faults_lose_nothing_and_the_talk_comes_back() {
    for seed in 0..SEEDS {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut sim = random_talk(&mut rng);
        for number in 0..25 {
            sim.run(rng.random_range(0..15_000));
            let (venue, name) = random_robot(&mut rng, &sim);
            match rng.random_range(0..8) {
                0 => sim.cut(venue),
                1 => sim.heal(venue),
                2 => sim.disconnect(venue, &name),
                3 => sim.reconnect(venue, &name),
                4 => {
                    // The power takes the robots down with the gateway.
                    let now = sim.now;
                    sim.venues[venue].sounds.iter_mut().for_each(|sound| sound.end = sound.end.min(now));
                    sim.restart(venue);
                }
                5 => sim.control(venue, Control::Mute { agent: name }).unwrap(),
                6 => drop(sim.person_says(&format!("question {number}"), Some((venue, &name)))),
                _ => mend_everything(&mut sim),
            }
        }
        mend_everything(&mut sim);
        let mended_at = sim.now;
        sim.run(15_000);
        for venue in 0..sim.venues.len() {
            let is_new_line = |(at, event): (u64, &stackchan_protocol::ConversationEvent)| {
                at > mended_at && event.is_line() && !event.history
            };
            assert!(sim.events(venue).any(is_new_line), "seed {seed}: venue {venue} stayed silent");
        }
        sim.run(60_000);
        for venue in 1..sim.venues.len() {
            assert_eq!(sim.status(venue).hosting, Hosting::Follower, "seed {seed}");
            let robot = format!("r{venue}0");
            let is_its_line = |(at, event): (u64, &stackchan_protocol::ConversationEvent)| {
                at > mended_at && event.is_line() && event.sender.name == robot
            };
            assert!(sim.events(HOME).any(is_its_line), "seed {seed}: {robot} never spoke again");
        }
        quieten(&mut sim);
        check_safety(&sim, seed);
    }
}

/// What must hold whatever the network does.
fn check_safety(sim: &Sim, seed: u64) {
    let by_sender = |venue| {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for line in sim.lines(venue) {
            lines.entry(global(venue, &line.sender.id)).or_default().push(line.event_id.clone());
        }
        lines
    };
    for (index, venue) in sim.venues.iter().enumerate() {
        assert_eq!(by_sender(index), by_sender(HOME), "seed {seed}: venues disagree on the lines or their order");
        assert!(sim.gaps(index).iter().all(|gap| *gap >= 0), "seed {seed}: two voices at once: {:?}", sim.gaps(index));

        let played: Vec<_> = venue.sounds.iter().map(|sound| sound.play.text.as_str()).collect();
        let fresh: BTreeSet<_> = sim.lines(index).iter().filter(|l| !l.history).map(|l| l.text().unwrap()).collect();
        assert!(played.iter().all(|text| fresh.contains(text)), "seed {seed}: a stale line or a draft was spoken");
        assert_eq!(played.iter().collect::<BTreeSet<_>>().len(), played.len(), "seed {seed}: a line was spoken twice");

        for (agent, draft) in &venue.drafts {
            let mut acks = 0;
            let mut others = 0;
            for frame in sim.frames_to(index, agent.as_str()) {
                let is_it = |id: &Option<EventId>| id.as_ref() == Some(&draft.event_id);
                match frame {
                    GatewayFrame::Ack { event_id, .. } if *event_id == draft.event_id => acks += 1,
                    GatewayFrame::Cancel(cancel) if is_it(&cancel.event_id) => others += 1,
                    GatewayFrame::Error(error) if is_it(&error.event_id) => others += 1,
                    _ => {}
                }
            }
            let recorded = sim.events(index).filter(|(_, event)| event.event_id == draft.event_id).count();
            assert!(acks + others <= 1, "seed {seed}: a draft got two answers");
            assert!(acks <= recorded && recorded + others <= 1, "seed {seed}: an answer does not match the record");
        }
    }
    let own = sim.venues.iter().enumerate().flat_map(|(venue, _)| {
        sim.timed_decisions(venue).filter(move |(_, decision)| venue == HOME || decision.stand_in)
    });
    let ids: Vec<_> = own.map(|(_, decision)| &decision.decision_id).collect();
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len(), "seed {seed}: a decision id was used twice");
}

/// A line is released only once the one that it follows has been played at its venue.
fn check_one_line_ahead(sim: &Sim, seed: u64) {
    for (index, venue) in sim.venues.iter().enumerate() {
        let own = sim.events(index).filter(|(_, event)| event.is_line() && event.sender.id.local_agent().is_some());
        for (released_at, line) in own {
            let decision = sim.decision_behind(index, line).unwrap();
            let Some(before) = sim.lines(index).into_iter().find(|other| decision.follows(&other.key())) else {
                continue;
            };
            let sound = venue.sounds.iter().find(|sound| Some(sound.play.text.as_str()) == before.text());
            assert!(sound.is_none_or(|sound| sound.end <= released_at), "seed {seed}: {} ran ahead", line.event_id);
        }
    }
}

/// Between a person's line and its answer, a venue releases only answers to people, or lines already in the air.
fn check_nothing_came_between(sim: &Sim, venue: usize, question: &EventId, seed: u64) {
    let answer = sim.answer_to(venue, question).unwrap();
    let lines = sim.lines(venue);
    let asked = lines.iter().position(|line| line.event_id == *question).unwrap();
    let answered = lines.iter().position(|line| *line == answer).unwrap();
    for line in lines.iter().take(answered).skip(asked) {
        if line.sender.kind == ParticipantKind::Agent && line.sender.id.local_agent().is_some() && !line.unscreened {
            let answers_someone = !sim.decision_behind(venue, line).unwrap().answers.is_empty();
            assert!(answers_someone, "seed {seed}: {} was released before the answer to {question}", line.event_id);
        }
    }
}

#[test]
fn every_type_of_host_picks_only_who_can_speak_gives_a_reason_for_each_silence_and_comes_to_rest() {
    let hosts =
        [json!({"type": "policy"}), json!({"type": "systemVoice"}), json!({"type": "agentParticipant", "seat": "a"})];
    let names = ["a", "b", "c", "d"];
    let events = |rng: &mut StdRng| {
        let to = names.choose(rng).unwrap();
        let word = ["tea", "taboo", "trains"].choose(rng).unwrap();
        let choices = [
            json!({"content": format!("Who likes {word}?")}),
            json!({"content": "Hello, everyone."}),
            json!({"content": "guest, how are you?"}),
            json!({"content": format!("Over to {word}."), "act": "handoff", "targets": [to], "topic": word}),
            json!({"content": "Do it.", "act": "request", "targets": [to], "request": {"kind": word}}),
            json!({"act": "hostPrompt", "steer": "next", "targets": [to]}),
            json!({"act": "refuse"}),
            json!({"act": "failure"}),
        ];
        choices.choose(rng).unwrap().clone()
    };
    for seed in 0..SEEDS {
        let mut rng = StdRng::seed_from_u64(seed);
        let robots = names.map(|name| {
            let script = Answer::Script((0..200).map(|_| events(&mut rng)).collect());
            let robot = robot(name).thinking(rng.random_range(0..300)).answering(script);
            let robot = if seed % 4 == 0 { robot.without_shell() } else { robot };
            if rng.random_bool(0.5) {
                robot.bidding(Some(rng.random()))
            } else {
                robot.with_job(json!({"keywords": ["tea"]}))
            }
        });
        let charter = json!({"host": hosts.choose(&mut rng), "members": names.map(|name| json!({ "name": name })),
            "topics": ["tea", "trains"], "approvals": ["tea"], "safety": {"blocked": ["taboo"]},
            "limits": {"robot_turns": *[0, 3, 12].choose(&mut rng).unwrap(), "turn_timeout_ms": 2000}});
        let mut sim = Sim::new(charter, &[&robots[..2], &robots[2..]]);
        sim.run(1000);
        sim.control(HOME, Control::Mute { agent: "b".into() }).unwrap();
        sim.disconnect(1, "d");
        sim.run(200);
        let before = sim.picks().len();
        for text in ["Any tea?", "b and d, hello", "hello everyone"] {
            sim.person_says(text, None);
            sim.run(rng.random_range(0..20_000));
        }
        sim.run(1_500_000);

        assert!(
            sim.picks()[before..].iter().all(|pick| pick.starts_with(['a', 'c'])),
            "seed {seed}: {:?}",
            sim.picks()
        );
        let has_reason =
            |decision: &HostDecision| decision.selected_speaker.is_some() || decision.visible_utterance.is_some();
        assert!(sim.timed_decisions(HOME).all(|(_, decision)| has_reason(decision)), "seed {seed}");
        assert!(sim.gaps(HOME).iter().chain(&sim.gaps(1)).all(|gap| *gap >= 0), "seed {seed}");
        assert!(sim.lines(HOME).iter().all(|line| !line.text().unwrap().contains("taboo")), "seed {seed}");
        let (at, last) = sim.timed_decisions(HOME).next_back().unwrap();
        assert!(last.selected_speaker.is_none() && at + 60_000 < sim.now, "seed {seed}: it never rests");
    }
}
