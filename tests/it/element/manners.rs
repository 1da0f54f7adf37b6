//! What is owed to a member who does nothing special.

use super::{Meeting, ghost::Ghost};
use crate::rig::{Element, until};

#[tokio::test]
async fn a_member_is_called_only_when_meant_and_sees_who_is_there_and_who_answers_what() {
    let _place = super::BROWSERS.acquire().await;
    let mut meeting = Meeting::prepare("approvals: [purchase]", "", None).await;
    let mut midori = Ghost::at(&meeting.tokyo.venue, "Midori").await;
    let mut ao = Ghost::at(&meeting.tokyo.venue, "Ao").await;
    let mut sakura = meeting.sakura().await;
    meeting.has_agents(3).await;

    midori.chats(&meeting.tokyo.venue, "Before anyone came.").await;
    sakura.chats(&meeting.tokyo.venue, "Before anyone came, too.").await;
    meeting.tokyo.venue.records("Before anyone came, too.").await;
    // An event that crosses the invitation is encrypted for those who were there before.
    meeting.tokyo.venue.becomes("/conversations/0/phase", "waiting").await;
    for venue in [&meeting.tokyo.venue, &meeting.friend.venue] {
        venue.becomes("/link/queued", 0).await;
        until("it to be in the room", async || venue.metric("stackchan_matrix_queued").await == 0.0).await;
    }
    meeting.let_in().await;

    chatter_is_quiet(&mut meeting, &mut midori, &mut sakura).await;
    an_answer_and_an_approval_call(&mut meeting, &mut midori).await;
    only_the_thinker_types(&mut meeting, &mut midori, &mut ao).await;
    a_question_for_a_person_is_left_alone(&mut meeting.person, &mut sakura).await;
    a_number_is_heard_and_help_is_a_list(&mut meeting).await;
    a_connected_robot_is_online(&mut meeting.person, ao).await;

    let person = &mut meeting.person;
    assert_eq!(person.texts(&Element::message(Element::ROOM, "Welcome, guest")).await.len(), 1);
    assert_eq!(person.texts(".mx_DecryptionFailureBody").await, [""; 0]);
    assert_eq!(person.texts(&Element::message(Element::ROOM, "Before anyone came")).await, [""; 0]);
}

async fn chatter_is_quiet(meeting: &mut Meeting, midori: &mut Ghost, sakura: &mut Ghost) {
    let Meeting { tokyo, person, room, .. } = meeting;
    person.opens("home").await;
    person.sees(".mx_HomePage").await;
    let before = person.notifications().await;
    for round in 1..=3 {
        midori.chats(&tokyo.venue, &format!("Tea number {round}.")).await;
        sakura.chats(&tokyo.venue, &format!("Cake number {round}.")).await;
    }
    let has_all = format!(
        "client.getRoom({room:?}).timeline.some((event) => event.getContent().body?.includes('Cake number 3'))"
    );
    until("the chatter to be decrypted", async || person.runs(&has_all).await == true).await;
    assert_eq!(person.notifications().await, before);
    assert_eq!(person.texts(".mx_RoomTile .mx_NotificationBadge_count").await.concat(), "");
    // A phone is woken by the homeserver, which cannot decrypt.
    let pushed = person.runs("client.http.authedRequest('GET', '/notifications')").await;
    let kinds = pushed["notifications"].as_array().unwrap().iter().map(|pushed| &pushed["event"]["type"]);
    assert_eq!(kinds.filter(|kind| **kind != "m.room.member").count(), 0, "{pushed}");
}

async fn an_answer_and_an_approval_call(meeting: &mut Meeting, midori: &mut Ghost) {
    let Meeting { person, room, .. } = meeting;
    let before = person.notifications().await.len();
    // The room is not open, as when a person has asked and gone elsewhere.
    person.runs(&format!("client.sendTextMessage({room:?}, 'Midori, what are you drinking?')")).await;
    midori.answers("Green tea.").await;
    until("the answer to notify", async || person.notifications().await.len() > before).await;
    midori.asks_to_buy("Buy more tea");
    until("the approval to notify", async || person.notifications().await.len() > before + 1).await;
    let called = person.notifications().await.split_off(before);
    assert!(
        called.len() == 2 && called[0].contains("Green tea.") && called[1].contains("needs a person's approval"),
        "{called:?}"
    );
    person.sees(".mx_RoomTile .mx_NotificationBadge_level_highlight").await;

    person.opens(&format!("room/{room}")).await;
    let answer = Element::message(Element::ROOM, "Green tea.");
    person.sees(&format!("{answer} .mx_ReplyTile:has-text('guest'):has-text('what are you drinking?')")).await;
}

async fn only_the_thinker_types(meeting: &mut Meeting, midori: &mut Ghost, ao: &mut Ghost) {
    let Meeting { tokyo, person, room, .. } = meeting;
    let typing = ".mx_WhoIsTypingTile_label";
    tokyo.venue.run(&["talk", "next", "Midori"]).await.ok();
    let turn = midori.next("turn").await;
    person.sees(&format!("{typing}:has-text('Midori (tokyo) is typing')")).await;
    midori.says_in(&turn, "I have thought.").await;
    tokyo.venue.run(&["talk", "next", "Ao"]).await.ok();
    let turn = ao.next("turn").await;
    person.sees(&format!("{typing}:has-text('Ao (tokyo)')")).await;
    let typists =
        format!("client.getRoom({room:?}).getMembers().filter((it) => it.typing).map((it) => it.name).join()");
    assert_eq!(person.runs(&typists).await, "Ao (tokyo)");
    // On a busy machine one sync can bring a line and the end of its typing, and Element then lets that name linger.
    person.sees(&format!("{typing}:has-text('Ao (tokyo) is typing')")).await;
    ao.says_in(&turn, "So have I.").await;
    person.loses(typing).await;
}

async fn a_question_for_a_person_is_left_alone(person: &mut Element, sakura: &mut Ghost) {
    person.says_to("osaka", "are you at the office?").await;
    person.reads("are you at the office?").await;
    person.says("Sakura, and where are you?").await;
    let turn = sakura.answers("On the desk.").await;
    assert_eq!(turn["replyTo"]["content"], "Sakura, and where are you?");
    assert_eq!(turn["decision"]["answers"].as_array().unwrap().len(), 1);
    person.reads("On the desk.").await;
    assert_eq!(person.texts(".mx_ReplyTile:has-text('at the office')").await, [""; 0]);
}

async fn a_number_is_heard_and_help_is_a_list(meeting: &mut Meeting) {
    let Meeting { tokyo, person, .. } = meeting;
    tokyo.venue.run(&["talk", "pause"]).await.ok();
    person.says("7.").await;
    tokyo.venue.records("7.").await;
    for (command, entry) in [("!sc help", "!sc summary"), ("!sc ヘルプ", "!sc まとめ")] {
        person.says(command).await;
        person.sees(&format!(".mx_EventTile_body li code:text-is({entry:?})")).await;
        let help = person.texts(&Element::message(Element::ROOM, entry)).await.concat();
        assert!(!help.contains("R-001") && !help.contains("power level"), "{help}");
    }
    person.screenshot("help").await;
}

async fn a_connected_robot_is_online(person: &mut Element, ao: Ghost) {
    person.clicks(".mx_RoomHeader .mx_FacePile").await;
    person.sees(".mx_EntityTile_online:has-text('Ao (tokyo)')").await;
    drop(ao);
    person.sees("[class*=mx_EntityTile_offline]:has-text('Ao (tokyo)')").await;
}
