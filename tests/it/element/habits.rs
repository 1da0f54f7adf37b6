//! What a person does by habit: threads, reactions, edits and polls.

use serde_json::json;

use super::{Meeting, ghost::Ghost};
use crate::rig::{Device, Element, hello};

const ROOM: &str = Element::ROOM;
const THREAD: &str = Element::THREAD;

#[tokio::test]
async fn threads_requests_edits_reactions_and_polls_do_what_a_person_expects() {
    let _place = super::BROWSERS.acquire().await;
    let mut meeting = Meeting::prepare("approvals: [purchase]", "", None).await;
    let mut midori = Ghost::at(&meeting.tokyo.venue, "Midori").await;
    let mut ao = Ghost::at(&meeting.tokyo.venue, "Ao").await;
    let mut sakura = meeting.sakura().await;
    meeting.has_agents(3).await;
    meeting.let_in().await;

    meeting
        .goes_through(async |meeting| {
            a_thread_is_answered_by_the_robot_that_began_it(meeting, &mut midori, &mut sakura).await;
            a_request_is_a_thread_that_a_reaction_or_a_yes_settles(&mut meeting.person, &mut midori, &mut ao).await;
            an_asker_learns_the_outcome(meeting, &mut ao).await;
            an_edit_corrects_the_question(meeting, &mut midori).await;
            a_poll_sets_the_topic_and_the_summary_tells_of_it(meeting).await;
            a_reaction_moves_a_face(meeting).await;
        })
        .await;
}

async fn a_thread_is_answered_by_the_robot_that_began_it(
    meeting: &mut Meeting,
    midori: &mut Ghost,
    sakura: &mut Ghost,
) {
    let Meeting { tokyo, person, .. } = meeting;
    midori.chats(&tokyo.venue, "It is raining in Tokyo, so I am watching the window.").await;
    sakura.chats(&tokyo.venue, "大阪は晴れです。たこ焼きのにおいがします！").await;
    for (line, robot, question, answer) in [
        ("たこ焼き", &mut *sakura, "Can you really smell it?", "No, but my owner keeps telling me about it."),
        ("raining in Tokyo", &mut *midori, "What can you see from there?", "Three umbrellas and one very wet cat."),
    ] {
        person.acts_on(&Element::message(ROOM, line), "Reply in thread").await;
        person.sees(&Element::message(THREAD, line)).await;
        person.says_in(THREAD, question).await;
        assert_eq!(robot.answers(answer).await["replyTo"]["content"], question);
        person.sees(&Element::message(THREAD, answer)).await;
        assert_eq!(person.texts(&Element::message(ROOM, answer)).await, [""; 0]);
    }
    person.says("Midori, do you like the rain?").await;
    midori.answers("Only from this side of the glass. I am not waterproof.").await;
    person.reads("not waterproof").await;
}

async fn a_request_is_a_thread_that_a_reaction_or_a_yes_settles(
    person: &mut Element,
    midori: &mut Ghost,
    ao: &mut Ghost,
) {
    let asks = async |person: &mut Element, id: &str, words: &str| {
        midori.asks_to_buy(words);
        person.reads(&format!("⏳ {id}")).await;
        Element::message(ROOM, &format!("⏳ {id}"))
    };

    let card = asks(person, "R-001", "Please order a small umbrella for me.").await;
    person.screenshot("talk").await;
    person.says("!sc approve").await;
    person.reads("Say which request").await;
    assert!(!person.texts(&Element::message(ROOM, "Say which request")).await.concat().contains("R-00"));
    person.reacts(&card, "👍").await;
    ao.learns_that_a_request_is("approved").await;
    ao.answers("I will order it.").await;
    person.reads("▶️ R-001").await;
    person
        .sees(&format!("{} .mx_ThreadSummary:has-text('guest has approved it')", Element::message(ROOM, "▶️ R-001")))
        .await;

    let card = asks(person, "R-002", "And a large one.").await;
    person.reacts(&card, "👎").await;
    ao.learns_that_a_request_is("rejected").await;
    person.reads("🚫 R-002").await;

    let card = asks(person, "R-003", "Then a towel.").await;
    person.acts_on(&card, "Reply in thread").await;
    person.sees(&Element::message(THREAD, "R-003")).await;
    person.says_in(THREAD, "はい").await;
    ao.learns_that_a_request_is("approved").await;
    ao.answers("I will get one.").await;
    person.reads("▶️ R-003").await;
    person.screenshot("requests").await;
}

async fn an_asker_learns_the_outcome(meeting: &mut Meeting, ao: &mut Ghost) {
    let Meeting { person, room, .. } = meeting;

    person.says("!sc ask Ao water the plant").await;
    let turn = ao.next("turn").await;
    ao.says_in(&turn, "Let me think about it.").await;
    person.reads("⏳ R-004").await;
    ao.emit(json!({"content": "I have no hands.", "request": {"id": "R-004", "move": "reject"}}));
    person.sees(&format!("{ROOM} .mx_ThreadSummary:has-text('Ao has rejected it')")).await;
    // Element fetches a new thread's root. If an encrypted edit comes with that, the card is empty until it is redrawn.
    person.opens("home").await;
    person.loses(ROOM).await;
    person.opens(&format!("room/{room}")).await;
    person.clicks(&format!("{} .mx_ThreadSummary", Element::message(ROOM, "🚫 R-004"))).await;

    person.sees(&Element::message(THREAD, "I have no hands.")).await;
    person.sees(&Element::message(THREAD, "Ao has rejected it")).await;
}

async fn an_edit_corrects_the_question(meeting: &mut Meeting, midori: &mut Ghost) {
    let Meeting { tokyo, friend, person, .. } = meeting;
    person.says("Midori, when do you open on Sunday?").await;
    while midori.next("turn").await["replyTo"]["content"] != "Midori, when do you open on Sunday?" {}
    person.acts_on(&Element::message(ROOM, "on Sunday"), "Edit").await;
    person.sees(".mx_EditMessageComposer").await;
    person.does("press", json!({"key": "Control+a"})).await;
    person.types_and_sends("Midori, when do you open on Monday?").await;
    assert_eq!(midori.answers("At ten.").await["replyTo"]["content"], "Midori, when do you open on Monday?");
    person.reads("At ten.").await;
    for venue in [&tokyo.venue, &friend.venue] {
        venue.records("Midori, when do you open on Monday?").await;
        assert_eq!(venue.lines().await.iter().filter(|line| line.contains("when do you open")).count(), 1);
    }
}

async fn a_poll_sets_the_topic_and_the_summary_tells_of_it(meeting: &mut Meeting) {
    let Meeting { tokyo, person, .. } = meeting;
    tokyo.venue.run(&["talk", "pause"]).await.ok();
    person.clicks(&format!("{ROOM} .mx_MessageComposer_buttonMenu")).await;
    person.clicks(".mx_MessageComposer_poll").await;
    person.fills("#poll-topic-input", "Next topic?").await;
    person.fills("#pollcreate_option_0", "Trains").await;
    person.fills("#pollcreate_option_1", "Volcanoes").await;
    person.clicks(".mx_CompoundDialog button[type=submit]").await;
    person.reads("its winner becomes the topic").await;
    person.clicks(".mx_PollOption:has-text('Volcanoes')").await;
    person.sees(".mx_MPollBody_totalVotes:has-text('1 vote')").await;
    person.acts_on(".mx_EventTile:has(.mx_MPollBody)", "Options").await;
    person.clicks(".mx_IconizedContextMenu >> text=End Poll").await;
    person.clicks(".mx_Dialog_primary").await;
    person.reads("The topic has been changed").await;
    tokyo.venue.run(&["talk", "start"]).await.ok();
    tokyo.venue.becomes("/conversations/0/topic", "Volcanoes").await;

    person.says("!sc summary").await;
    person.reads("People said").await;
    let summary = person.texts(&Element::message(ROOM, "People said")).await.concat();
    assert!(["Volcanoes", "on Monday", "At ten."].iter().all(|part| summary.contains(part)), "{summary}");
    person.screenshot("poll").await;
    // It must not keep words that are deleted.
    tokyo.venue.run(&["delete", "--from", "Midori"]).await.ok();
    person.loses(&Element::message(ROOM, "People said")).await;
}

async fn a_reaction_moves_a_face(meeting: &mut Meeting) {
    let Meeting { tokyo, person, .. } = meeting;
    let mut greeting = hello("kuro");
    greeting["card"]["capabilities"] = json!({"ghost": true, "shell": true});
    let mut kuro = Device::joined(&tokyo.venue.url(), &greeting).await;
    tokyo.venue.run(&["talk", "next", "kuro"]).await.ok();
    let decision = kuro.next("turn").await["decision"]["decisionId"].take();
    kuro.emit(json!({"eventId": "1", "decisionId": decision, "content": "I have dropped my hat."})).await;
    while kuro.next("play").await["text"] != "I have dropped my hat." {}
    tokyo.venue.run(&["talk", "stop"]).await.ok();
    person.reacts(&Element::message(ROOM, "dropped my hat"), "👎").await;
    loop {
        let frame = kuro.receive().await.unwrap();
        assert!(frame["type"] != "play" && frame["type"] != "turn", "{frame}");
        if frame["type"] == "react" && frame["toward"]["kind"] == "person" {
            return assert_eq!((&frame["reaction"], &frame["toward"]["name"]), (&"sad".into(), &"guest".into()));
        }
    }
}
