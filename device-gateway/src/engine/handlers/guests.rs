//! Letting others into the venue's rooms, and what else the operator asks of the appservice.

use std::time::Duration;

use stackchan_conversation::Hosting;
use stackchan_link::{Answer, Backoff, Call, Favour, Knock};
use stackchan_protocol::ConversationId;

use crate::{
    denial::{Denial, Outcome},
    engine::{talks::Talk, venue::Venue},
    line::Line,
    transcript::unix_ms,
};

const MOST_TRIES: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) fn hear_knocks(venue: &mut Venue, id: &ConversationId, knocks: Vec<Knock>) {
    // Every venue in the room sees a knock, and can tell only its own links.
    let is_its_door = |talk: &Talk| {
        talk.is_hosted()
            || talk.conversation().status().hosting == Hosting::Home
            || !venue.doors.links_to(id, unix_ms()).is_empty()
    };
    let knocks = if venue.talks.get(id).is_some_and(is_its_door) { knocks } else { Vec::new() };
    let known = venue.doors.knockers_at(id, unix_ms());
    let admitted = venue.doors.hear(venue.pending.batch(), unix_ms(), id, knocks);
    for knocker in venue.doors.knockers_at(id, unix_ms()) {
        if !admitted.contains(&knocker.user) && !known.contains(&knocker) {
            tracing::info!("{} knocks at the room of {id}; say yes in the console, or with `invite`", knocker.user);
        }
    }
    let Ok(line) = venue.line() else { return };
    for user in admitted {
        let admitting = admit(line.clone(), id.clone(), user);
        venue.pending.after_commit(move || drop(tokio::spawn(admitting)));
    }
}

pub(in crate::engine) fn invite_user(
    venue: &Venue,
    id: Option<ConversationId>,
    user: String,
    moderator: bool,
    outcome: Outcome,
) {
    let line = venue.line();
    let conversation = venue.talks.running(id);
    answer_later(outcome, async move {
        Ok(line?.call(Call::Invite { conversation: conversation?, user, moderator }).await)
    });
}

pub(in crate::engine) fn turn_away(venue: &Venue, id: Option<ConversationId>, user: String, outcome: Outcome) {
    let line = venue.line();
    let conversation = venue.talks.running(id);
    answer_later(outcome, async move { Ok(line?.ask(Favour::TurnAway { conversation: conversation?, user }).await) });
}

pub(in crate::engine) fn verify(venue: &Venue, recovery_key: String, outcome: Outcome) {
    let line = venue.line();
    answer_later(outcome, async move { Ok(line?.ask(Favour::Verify { recovery_key }).await) });
}

/// The appservice may take a while.
fn answer_later(outcome: Outcome, answer: impl Future<Output = Result<Answer, Denial>> + Send + 'static) {
    tokio::spawn(async move { drop(outcome.send(answer.await.and_then(Denial::unless_done).map(drop))) });
}

/// If this fails, the knock is still there for the operator.
async fn admit(line: Line, conversation: ConversationId, user: String) {
    let mut backoff = Backoff::up_to(LONGEST_WAIT);
    for tries in 1..=MOST_TRIES {
        match line.call(Call::Invite { conversation: conversation.clone(), user: user.clone(), moderator: false }).await
        {
            Answer::Failed { why } if tries == MOST_TRIES => {
                tracing::warn!("{user} has a link to {conversation}, but {why}")
            }
            Answer::Failed { .. } => backoff.wait().await,
            _ => return tracing::info!("{user} has a link to {conversation}, and is invited"),
        }
    }
}
