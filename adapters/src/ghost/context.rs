//! What a ghost calls to mind for a turn, and the summary that keeps that short.

use std::time::Duration;

use stackchan_protocol::{ConversationEvent, ConversationId, ParticipantKind, Turn};
use stackchan_speech::join;
use tokio::time::timeout;

use crate::{
    chat::{Model, Situation, answer_at_leisure, summary_request},
    keeper::Keeper,
    notes::Notes,
};

/// Once there are more lines than this, all but the newest [`KEPT`] go into the summary.
const WINDOW: usize = 24;
const KEPT: usize = 12;
/// With no summary, lines leave in steps, so that the start of the prompt stays the same in between.
const MOST_LINES: usize = 32;
const STEP: usize = 8;
/// In lines.
const PICTURE_LASTS: usize = 4;
const SUMMARY_LENGTH: Duration = Duration::from_secs(40);

/// Adds what the venue keeps to what the ghost has heard.
pub(super) async fn gather(mut situation: Situation, turn: &Turn, keeper: &dyn Keeper, sees: bool) -> Situation {
    let is_a_question =
        |line: &ConversationEvent| line.sender.kind == ParticipantKind::Person && !turn.decision.answers.is_empty();
    situation.question = turn.reply_to.clone().filter(is_a_question);
    situation.topic = turn.decision.topic.clone();
    situation.is_new_topic = turn.decision.moves_on_from.is_some();
    if let Some(recalled) = keeper.recall(&turn.conversation_id).await {
        situation.past = recalled.events.into_iter().map(|(_, event)| event).collect();
        situation.summary = recalled.summary;
        situation.has_met_the_asker =
            situation.question.as_ref().is_some_and(|it| recalled.acquaintances.contains(&it.sender.name));
    }
    situation.quoted = situation.question.as_ref().and_then(|question| {
        let is_it = |line: &&ConversationEvent| Some(&line.event_id) == question.quotes.as_ref();
        situation.past.iter().rfind(is_it).cloned()
    });
    let too_many = situation.past.len().saturating_sub(MOST_LINES).next_multiple_of(STEP);
    situation.past.drain(..too_many);
    let is_known = |line: &ConversationEvent| situation.past.iter().any(|known| known.key() == line.key());
    situation.past.extend(turn.reply_to.clone().filter(|line| !is_known(line)));

    let with_picture = line_with_picture(&situation).cloned();
    situation.is_about_a_picture = with_picture.is_some();
    if sees && let Some(line) = with_picture {
        // Half of the turn is left for an answer without it.
        situation.picture =
            timeout(Duration::from_millis(turn.timeout_ms / 2), keeper.picture(&line)).await.ok().flatten();
    }

    let notes = keeper.notes(&turn.conversation_id).await;
    let last_lines = situation.past.iter().rev().filter_map(ConversationEvent::spoken_text).take(3);
    let context = last_lines.chain(situation.topic.as_deref()).collect::<Vec<_>>().join("\n");
    let asked = situation
        .question
        .iter()
        .chain(&situation.quoted)
        .filter_map(ConversationEvent::text)
        .collect::<Vec<_>>()
        .join("\n");
    situation.notes_fit = situation.question.is_some() && !Notes::search(&notes, &asked).is_empty();
    situation.passages = (!notes.is_empty()).then(|| match (&situation.question, &situation.topic) {
        (Some(_), _) => Notes::look_up(&notes, &asked, &context),
        (None, Some(topic)) if situation.is_new_topic => Notes::search(&notes, topic),
        (None, _) => Notes::search(&notes, &context),
    });
    situation
}

/// The question, or the line that it quotes, or one that its asker has just sent.
fn line_with_picture(situation: &Situation) -> Option<&ConversationEvent> {
    let question = situation.question.as_ref()?;
    let just_before = situation.past.iter().rev().take(PICTURE_LASTS).filter(|line| line.sender == question.sender);
    [question]
        .into_iter()
        .chain(&situation.quoted)
        .chain(just_before)
        .find(|line| line.has_picture && !line.is_between_people())
}

/// Folds the oldest lines into the summary, if the window is full.
pub(super) async fn sum_up(
    mut situation: Situation,
    conversation: &ConversationId,
    model: &Model,
    keeper: &dyn Keeper,
) -> Option<()> {
    let mut recalled = keeper.recall(conversation).await.filter(|recalled| recalled.events.len() > WINDOW)?;
    if !model.manner().summarises || keeper.is_spent(model.name()).await {
        return None;
    }
    recalled.events.truncate((recalled.events.len() - KEPT).min(MOST_LINES));
    let (through, _) = *recalled.events.last()?;
    situation.summary = recalled.summary;
    situation.past = recalled.events.into_iter().map(|(_, event)| event).collect();
    match answer_at_leisure(model, &summary_request(&situation), SUMMARY_LENGTH, keeper).await {
        Ok(answered) => recalled.keep_summary?(join(&answered.sentences), through),
        Err(why) => tracing::warn!("the ghost {} has made no summary for {}: {why}", model.name(), situation.you.name),
    }
    Some(())
}
