//! Telling the room, once, that what people say is not reaching the robots.

use std::{collections::VecDeque, sync::atomic::Ordering, time::Duration};

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    Act, ConversationEvent, EventId, Language, ParticipantId, ParticipantKind, ParticipantRef, ToRoom,
};
use stackchan_store::{Batch, Result};

use tokio::time::Instant;

use super::Portal;
use crate::{lock, mapping::Unheard, media};

/// A gateway that is back within this time has missed nothing.
const LINK_PATIENCE: Duration = Duration::from_secs(5);
const MOST_WATCHED: usize = 64;

/// People's messages on their way to the gateway, oldest first. A link can be dead for seconds before that shows, so
/// only the gateway's acknowledgement counts.
#[derive(Default)]
pub(super) struct Deliveries(VecDeque<Delivery>);

struct Delivery {
    /// In the venue's outbox.
    number: u64,
    due: Instant,
    language: Language,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Trouble {
    /// The venue's gateway is not connected.
    Offline,
    TooLate,
    NoKey,
    NoWords,
    VoiceTooLarge,
}

impl Deliveries {
    pub(super) fn next_check(&self) -> Option<Instant> {
        self.0.front().map(|delivery| delivery.due)
    }
}

impl Portal {
    /// Call it once a person's `words` have been queued for the gateway.
    pub(super) fn watch_delivery(&self, deliveries: &mut Deliveries, is_fresh: bool, words: &str) -> Result<()> {
        let language = self.language(words);
        *lock(&self.people_s_language) = Some(language);
        if !is_fresh && self.speaks_for_all() {
            return self.tell_trouble(Trouble::TooLate, language);
        }
        if is_fresh && deliveries.0.len() < MOST_WATCHED {
            let (number, due) = (self.venue.outbox.last(), Instant::now() + LINK_PATIENCE);
            deliveries.0.push_back(Delivery { number, due, language });
        }
        Ok(())
    }

    pub(super) fn check_delivery(&self, deliveries: &mut Deliveries) -> Result<()> {
        let Some(delivery) = deliveries.0.pop_front() else { return Ok(()) };
        if self.venue.outbox.is_past(delivery.number) && self.is_running.load(Ordering::Relaxed) {
            // A later failure is news again. That pictures are not read stays told.
            return self.update(Batch::default(), |stored| stored.told.retain(|trouble| *trouble == Trouble::NoWords));
        }
        let has_a_part = self.speaks_for_all() || !lock(&self.puppets).is_empty();
        if has_a_part { self.tell_trouble(Trouble::Offline, delivery.language) } else { Ok(()) }
    }

    pub(super) fn tell_unheard(&self, why: Unheard) -> Result<()> {
        let trouble = match why {
            Unheard::NoWords => Trouble::NoWords,
            Unheard::VoiceTooLarge => Trouble::VoiceTooLarge,
        };
        if self.speaks_for_all() { self.tell_trouble(trouble, self.language("")) } else { Ok(()) }
    }

    pub(super) fn tell_of_missing_key(&self) -> Result<()> {
        self.tell_trouble(Trouble::NoKey, self.language(""))
    }

    /// What holds for every venue, only the host says.
    fn speaks_for_all(&self) -> bool {
        self.state().host() == Some(&self.names.host)
    }

    fn tell_trouble(&self, trouble: Trouble, language: Language) -> Result<()> {
        let told = lock(&self.stored).told.clone();
        // What waited for the gateway is late for the same reason.
        if told.contains(&trouble) || (trouble == Trouble::TooLate && told.contains(&Trouble::Offline)) {
            return Ok(());
        }
        let name = language.pick("司会", "Host").to_owned();
        let host = ParticipantRef { id: ParticipantId::host(), name, kind: ParticipantKind::Host };
        let (id, text) = (EventId::of_gateway(rand::random(), 0), words(language, trouble, self.names.venue.as_str()));
        let mut notice = ConversationEvent::new(self.conversation.clone(), id, host, Act::HostPrompt, text.into());
        notice.notice = true;
        let mut batch = Batch::default();
        self.queue_item(&mut batch, ToRoom::Event { event: Box::new(notice), mentions: Vec::new() }, Some(0))?;
        self.update(batch, |stored| stored.told.extend([trouble]))
    }

    /// `sample` shows which language the people use.
    fn language(&self, sample: &str) -> Language {
        let stated = lock(&self.shown).as_ref().and_then(|view| view.charter.as_ref()?.charter().language);
        let own_names =
            || lock(&self.puppets).values().map(|puppet| puppet.card.display_name.clone()).collect::<String>();
        let last_used = *lock(&self.people_s_language);
        let guess = || {
            if sample.is_empty() {
                last_used.unwrap_or_else(|| Language::of(&own_names()))
            } else {
                Language::of(sample)
            }
        };
        stated.unwrap_or_else(guess)
    }
}

fn words(language: Language, trouble: Trouble, venue: &str) -> String {
    let megabytes = media::MOST_BYTES / (1024 * 1024);
    let (japanese, english) = match trouble {
        Trouble::Offline => (
            format!("会場 {venue} との接続が切れているため、そこのロボットにはメッセージが届いていません。"),
            format!("The venue {venue} is not connected, so your messages are not reaching its robots."),
        ),
        Trouble::TooLate => (
            "メッセージの到着が遅れたため、ロボットは答えません。必要ならもう一度送ってください。".to_owned(),
            "Your message arrived too late for the robots to answer. Send it again if it still matters.".to_owned(),
        ),
        Trouble::NoKey => (
            format!(
                "会場 {venue} ではメッセージを復号できませんでした。「検証済みのデバイスにのみ送信」の設定を確かめて、もう一度送ってください。"
            ),
            format!(
                "The venue {venue} could not decrypt a message. Check that your client also sends to devices that you have not verified, and send it again."
            ),
        ),
        Trouble::NoWords => (
            "ロボットに届くのは文字とボイスメッセージだけです。画像やファイルは届きません。".to_owned(),
            "The robots get text and voice messages, but no pictures or files.".to_owned(),
        ),
        Trouble::VoiceTooLarge => (
            format!("{megabytes} MB を超える音声はロボットに届きません。"),
            format!("Audio of more than {megabytes} MB does not reach the robots."),
        ),
    };
    language.pick(japanese, english)
}
