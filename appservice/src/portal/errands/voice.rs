//! Posting the sound of a robot's line as a voice message.

use std::time::Duration;

use ruma::TransactionId;
use stackchan_link::Backoff;
use stackchan_protocol::{Act, AgentId, ConversationEvent, EventId, EventKey, ParticipantId, VoiceMessage, text};
use stackchan_store::Batch;
use tokio::time::timeout;

use super::{Errands, post::post};
use crate::{
    mapping::{Outgoing, Relation},
    media,
    portal::room::seen::Said,
    setback::{Attempt, Setback},
};

const LONGEST_WAIT_FOR_LINE: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_secs(1);

pub(crate) async fn post_voice(errands: &Errands, agent: &AgentId, line: EventId, sound: &VoiceMessage) -> Attempt<()> {
    let fixtures = errands.fixtures();
    let names = errands.names();
    let key = EventKey { sender: names.to_room(&agent.into()), event_id: line };
    let missing = |_| Setback::Room(text!("problem-line-not-in-room").in_process_language());
    let (place, said) = timeout(LONGEST_WAIT_FOR_LINE, await_line(errands, &key)).await.map_err(missing)??;
    let summary = errands.portal.summary();
    let room = summary.room.ok_or(Setback::Moved)?;
    let file =
        media::upload(&errands.hub, &names.puppet(agent), (&sound.ogg, "audio/ogg"), summary.info.is_encrypted).await?;
    let mut speaker = said.speaker;
    speaker.id = ParticipantId::from(agent);
    let line = ConversationEvent::new(fixtures.conversation.clone(), key.event_id, speaker, Act::Inform, "".into());
    let thread = said.thread.map(|root| Relation::Thread { root, reply_to: None });
    let transaction = TransactionId::new().into();
    let sent = post(errands, &room, Outgoing::voice(names, &line, file, sound).related(thread), transaction).await?;
    let noted = errands.ask(move |room| {
        let mut batch = Batch::default();
        room.fixtures.seen.amend(&mut batch, &place, |said| said.companions.push(sent))?;
        room.fixtures.store.apply(batch)
    });
    Ok(noted.await?)
}

/// Its Matrix id, once the room has shown it.
async fn await_line(errands: &Errands, line: &EventKey) -> Attempt<(String, Said)> {
    let fixtures = errands.fixtures();
    let mut backoff = Backoff::up_to(LOOK_EVERY);
    loop {
        if let Some(place) = fixtures.seen.place_of(&fixtures.store, line)?
            && let Some(said) = fixtures.seen.said(&place)?
        {
            return Ok((place, said));
        }
        backoff.wait().await;
    }
}
