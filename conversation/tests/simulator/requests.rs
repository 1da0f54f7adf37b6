use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use stackchan_conversation::{Control, Refusal, RequestStatus};
use stackchan_protocol::{ErrorCode, MessageKind, RequestMove, RequestState};

use crate::sim::{AWAY, HOME, Sim, robot};

/// lead and third at home, and worker away. Nobody takes a turn unasked.
pub(crate) fn team(mut charter: Value) -> Sim {
    charter["limits"] = json!({"robot_turns": 0});
    let worker = robot("worker").with_job(json!({"tools": ["drill"]}));
    let mut sim = Sim::new(charter, &[&[robot("lead"), robot("third")], &[worker]]);
    sim.run(1000);
    sim
}

impl Sim {
    /// Sends from the agent's own venue, and lets it arrive.
    pub(crate) fn tell(&mut self, agent: &str, event: Value) {
        self.send(usize::from(agent == "worker"), agent, event);
        self.run(200);
    }

    pub(crate) fn make(&mut self, agent: &str, action: &str, id: &str) {
        self.tell(agent, json!({"content": "because", "request": {"id": id, "move": action}}));
    }

    pub(crate) fn requests(&self, venue: usize) -> Vec<RequestStatus> {
        self.venues[venue].conversation.requests(self.now).collect()
    }

    /// The state of the one request, on which both venues must agree.
    pub(crate) fn state(&self) -> RequestState {
        assert_eq!(self.requests(HOME)[0].state, self.requests(AWAY)[0].state);
        self.requests(HOME)[0].state
    }
}

fn ask(to: &str, request: Value) -> Value {
    json!({"act": "request", "targets": [to], "content": "please", "request": request})
}

#[test]
fn a_request_goes_through_every_state_across_venues_with_no_floor() {
    use RequestState::*;
    let mut sim = team(json!({}));
    sim.tell("lead", json!({"act": "request", "targets": ["worker"], "content": "draw a graph"}));
    let story = [
        ("worker", "receive", Pending),
        ("worker", "reject", Rejected),
        ("lead", "resubmit", Pending),
        ("worker", "approve", Approved),
        ("worker", "start", Running),
        ("lead", "revert", Reverted),
        ("lead", "resubmit", Pending),
        ("worker", "approve", Approved),
        ("worker", "start", Running),
        ("worker", "complete", Completed),
    ];
    for (number, (agent, action, state)) in story.into_iter().enumerate() {
        sim.make(agent, action, "R-001");
        assert_eq!((sim.state(), sim.requests(HOME)[0].received), (state, number < 2), "{action}");
    }
    sim.restart(AWAY);
    assert_eq!(sim.requests(AWAY)[0].moves.iter().filter(|made| made.counts).count(), 11);
    let kinds: Vec<_> = sim.events_to(AWAY, "worker").iter().map(|event| event.message_kind.unwrap()).collect();
    assert_eq!(kinds, [MessageKind::Request, MessageKind::Request, MessageKind::Response, MessageKind::Request]);
    assert!(sim.venues[HOME].sounds.is_empty());
}

#[test]
fn a_wrong_move_is_refused_with_the_allowed_ones_named() {
    let mut sim = team(json!({}));
    sim.tell("lead", ask("worker", json!({})));
    let cases = [
        ("lead", "approve", "R-001 is pending and waits for worker; moves allowed to lead: withdraw"),
        ("third", "withdraw", "R-001 is pending and waits for worker; moves allowed to third: none"),
        (
            "worker",
            "complete",
            "R-001 is pending and waits for worker; moves allowed to worker: approve, reject, handoff, receive",
        ),
    ];
    for (agent, action, message) in cases {
        sim.make(agent, action, "R-001");
        assert_eq!(sim.last_error(usize::from(agent == "worker"), agent).message, message);
    }
    sim.tell("worker", json!({"act": "refuse", "request": {"id": "R-001"}}));
    assert!(sim.last_error(AWAY, "worker").message.contains("give the reason"));
    sim.make("worker", "approve", "R-002");
    assert_eq!((sim.last_error(AWAY, "worker").code, sim.state()), (ErrorCode::UnknownRequest, RequestState::Pending));
}

#[test]
fn numbers_are_unique_across_venues_even_when_cut_off_and_late_moves_apply() {
    let mut sim = team(json!({}));
    sim.cut(AWAY);
    for _ in 0..2 {
        sim.tell("lead", ask("worker", json!({})));
        sim.tell("worker", ask("lead", json!({})));
        sim.restart(AWAY);
        sim.reconnect(AWAY, "worker");
    }
    sim.make("lead", "withdraw", "R-002");
    sim.run(60_000);
    sim.heal(AWAY);
    sim.run(1000);
    for venue in [HOME, AWAY] {
        let requests = sim.requests(venue);
        assert_eq!(
            requests.iter().map(|request| request.id.as_str()).collect::<Vec<_>>(),
            ["R-001", "R-002", "R-1001", "R-1002"]
        );
        assert_eq!(requests[1].state, RequestState::Withdrawn);
    }
}

#[test]
fn venues_agree_on_every_request_however_moves_cross() {
    let actions =
        ["approve", "approve", "reject", "start", "complete", "revert", "fail", "resubmit", "withdraw", "receive"];
    let mut void_moves = 0;
    for seed in 0..150 {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut sim = team(json!({}));
        sim.tell("lead", ask("worker", json!({})));
        for _ in 0..40 {
            match rng.random_range(0..8) {
                0 => sim.cut(AWAY),
                1 => sim.heal(AWAY),
                _ => sim.make(["lead", "worker"].choose(&mut rng).unwrap(), actions.choose(&mut rng).unwrap(), "R-001"),
            }
        }
        sim.heal(AWAY);
        sim.run(1000);
        let story = |venue| {
            let moves = sim.requests(venue).remove(0).moves.into_iter();
            moves.filter(|made| made.counts).map(|made| made.event_id).collect::<Vec<_>>()
        };
        assert_eq!(story(HOME), story(AWAY), "seed {seed}");
        void_moves += sim.requests(HOME)[0].moves.len() - story(HOME).len();
    }
    assert!(void_moves > 10, "too few moves crossed: {void_moves}");
}

#[test]
fn a_marked_kind_needs_the_operator_or_a_moderator_and_then_gets_an_answer() {
    for by_operator in [true, false] {
        let mut sim = team(json!({"approvals": ["shutdown"]}));
        sim.tell("lead", ask("worker", json!({"kind": "Ｓhutdown"})));
        assert!(sim.notices(AWAY)[0].contains("!sc approve R-001"));
        sim.make("worker", "approve", "R-001");
        sim.tell("worker", json!({"request": {"id": "R-001", "move": "approve", "by": {"id": "@operator", "name": "x", "kind": "person"}}}));
        sim.person_commands("approve r1", false);
        assert!(sim.last_error(AWAY, "worker").message.contains("waits for a person's approval"));
        let approve = Control::MoveRequest {
            request: "R-001".parse().unwrap(),
            action: RequestMove::Approve,
            text: String::new(),
        };
        assert_eq!((sim.control(AWAY, approve.clone()), sim.state()), (Err(Refusal::NotHome), RequestState::Pending));

        if by_operator {
            sim.control(HOME, approve).unwrap()
        } else {
            sim.person_commands("approve Ｒ－００１", true);
        }
        sim.run(200);
        assert_eq!((sim.state(), sim.picks()), (RequestState::Approved, vec!["worker explicitAddress".to_owned()]));
        assert_eq!(sim.requests(AWAY)[0].moves[1].by.name, if by_operator { "Operator" } else { "boss" });
    }
}

#[test]
fn a_handoff_passes_a_request_on() {
    let mut sim = team(json!({}));
    sim.tell("lead", ask("worker", json!({})));
    sim.tell("worker", json!({"act": "handoff", "targets": ["third"], "request": {"id": "R-001"}}));
    sim.make("worker", "approve", "R-001");
    assert_eq!((sim.errors_to(AWAY, "worker"), sim.state()), (vec![ErrorCode::WrongMove], RequestState::Pending));
    sim.tell("third", json!({"act": "agree", "request": {"id": "R-001"}}));
    assert_eq!((sim.state(), sim.requests(AWAY)[0].to.name.as_str()), (RequestState::Approved, "third"));
}

#[test]
fn a_deadline_that_passes_is_told_once_with_who_must_move() {
    let mut sim = team(json!({}));
    sim.tell("lead", ask("worker", json!({"deadlineMs": 30_000})));
    sim.tell("lead", ask("third", json!({"deadlineMs": 30_000})));
    sim.make("lead", "withdraw", "R-002");
    sim.restart(HOME);
    sim.run(29_000);
    assert_eq!((sim.notices(AWAY).len(), sim.requests(AWAY)[0].due_in_ms), (0, Some(400)));
    sim.run(1000);
    sim.restart(HOME);
    sim.run(60_000);
    assert_eq!(sim.notices(AWAY), ["R-001 is overdue, and waits for worker."]);
}

#[test]
fn a_private_request_stays_between_its_parties_and_reports_need_no_floor() {
    let mut sim = team(json!({}));
    sim.tell("lead", json!({"act": "request", "targets": ["third"], "content": "psst", "private": true}));
    sim.make("third", "approve", "R-001");
    sim.tell("lead", json!({"messageKind": "report", "targets": ["worker"], "content": "half done"}));
    sim.tell("lead", json!({"messageKind": "broadcast", "content": "lunch"}));
    assert_eq!((sim.requests(HOME)[0].state, sim.requests(AWAY).len()), (RequestState::Approved, 0));
    assert_eq!(
        sim.events_to(AWAY, "worker").iter().map(|event| event.text().unwrap()).collect::<Vec<_>>(),
        ["half done", "lunch"]
    );
}

#[test]
fn a_request_that_waits_for_one_who_has_gone_says_so_and_a_moderator_can_close_it() {
    let mut sim = team(json!({}));
    sim.tell("lead", ask("worker", json!({})));
    assert!(!sim.requests(HOME)[0].is_away);
    sim.tell("worker", json!({"act": "leave"}));
    sim.person_commands("withdraw R-001", false);
    assert_eq!((sim.requests(HOME)[0].is_away, sim.state()), (true, RequestState::Pending));
    sim.person_commands("withdraw R-001", true);
    assert_eq!(sim.state(), RequestState::Withdrawn);
}
