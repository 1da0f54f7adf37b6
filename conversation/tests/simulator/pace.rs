//! Venues that can send one event in five seconds.

use stackchan_conversation::Hosting;
use stackchan_protocol::ReasonCode;

use crate::sim::{AWAY, HOME, Sim};

#[test]
fn under_a_rate_limit_nothing_falls_behind_and_nobody_is_given_up_on() {
    for limited in [&[HOME][..], &[AWAY], &[HOME, AWAY]] {
        for thinks in [10, 1500, 14_000] {
            let mut sim = Sim::two_venues();
            limited.iter().for_each(|venue| sim.limit(*venue, 5000));
            sim.venues.iter_mut().flat_map(|venue| venue.robots.values_mut()).for_each(|robot| robot.thinks = thinks);
            sim.vouch_for_all();
            let mut questions = Vec::new();
            for _ in 0..20 {
                sim.run(87_000);
                questions.push(sim.person_says("and then?", None));
            }
            sim.run(60_000);
            let case = format!("{limited:?}, thinking {thinks} ms");
            for venue in [HOME, AWAY] {
                let oldest = sim.lines(venue).iter().map(|line| line.age_ms.unwrap()).max().unwrap();
                assert!(oldest <= 80 && sim.lines(venue).len() > 80, "{case}: a line waited {oldest} ms");
                let is_a_fault = |(_, decision): (_, &stackchan_protocol::HostDecision)| {
                    decision.stand_in || decision.reason_code == ReasonCode::Timeout
                };
                assert!(!sim.timed_decisions(venue).any(is_a_fault), "{case}");
                assert!(questions.iter().all(|question| sim.answer_to(venue, question).is_some()), "{case}");
            }
        }
    }
}

#[test]
fn a_limited_venue_that_is_cut_off_is_still_given_up_on_and_talks_on_alone() {
    let mut sim = Sim::two_venues();
    [HOME, AWAY].into_iter().for_each(|venue| sim.limit(venue, 5000));
    sim.run(60_000);
    sim.cut(AWAY);
    sim.run(70_000);
    let before = [HOME, AWAY].map(|venue| sim.lines(venue).len());
    sim.run(40_000);
    assert_eq!(sim.status(AWAY).hosting, Hosting::StandIn);
    assert!(sim.lines(HOME).len() >= before[0] + 3 && sim.lines(AWAY).len() >= before[1] + 3);
    sim.heal(AWAY);
    sim.run_until(|sim| sim.status(AWAY).hosting == Hosting::Follower);
}
