//! What the stage has been told lately, so that a screen which comes or comes back shows the same as the others.

use std::{collections::VecDeque, sync::Arc};

use stackchan_conversation::{Cue, Millis};
use stackchan_protocol::ConversationId;

/// A sentence takes two.
const KEPT: usize = 120;

#[derive(Default)]
pub(super) struct Backlog {
    /// The conversation whose lines are shown. `None` while it is silenced.
    shown: Option<ConversationId>,
    cues: VecDeque<(Millis, Arc<Cue>)>,
}

impl Backlog {
    /// What was said before a stop, or in another conversation, never comes back.
    pub(super) fn follow(&mut self, shown: Option<&ConversationId>) {
        if self.shown.as_ref() != shown {
            self.shown = shown.cloned();
            self.cues.clear();
        }
    }

    pub(super) fn shown(&self) -> Option<&ConversationId> {
        self.shown.as_ref()
    }

    pub(super) fn note(&mut self, now: Millis, cue: &Arc<Cue>) {
        match &**cue {
            Cue::Retract(key) => self.cues.retain(|(_, cue)| key_of(cue) != Some(key)),
            _ if self.shown.is_none() => {}
            Cue::Begin { .. } | Cue::Show { .. } | Cue::Done { .. } => self.cues.push_back((now, cue.clone())),
            Cue::Prepare(_) | Cue::React(..) | Cue::GivenUp => {}
        }
        if self.cues.len() > KEPT {
            self.cues.pop_front();
        }
    }

    /// Oldest first, each with its age.
    pub(super) fn recap(&self, now: Millis) -> Vec<(Millis, Arc<Cue>)> {
        self.cues.iter().map(|(at, cue)| (now - at, cue.clone())).collect()
    }
}

fn key_of(cue: &Cue) -> Option<&String> {
    if let Cue::Begin { line, .. } | Cue::Show { line, .. } = cue { Some(&line.key) } else { None }
}

#[cfg(test)]
mod tests {
    use stackchan_protocol::PlayId;

    use super::*;

    #[test]
    fn it_keeps_the_newest_cues_with_their_ages_until_a_stop() {
        let lobby: ConversationId = "lobby".parse().unwrap();
        let mut backlog = Backlog::default();
        backlog.follow(Some(&lobby));
        for now in 0..200 {
            backlog.note(now, &Arc::new(Cue::Done { play_id: PlayId::new(0, now), is_cut: false }));
        }
        backlog.follow(Some(&lobby));
        assert_eq!(Vec::from_iter(backlog.recap(200).iter().map(|(age, _)| *age)), Vec::from_iter((1..=120).rev()));
        backlog.follow(None);
        backlog.follow(Some(&lobby));
        assert!(backlog.recap(200).is_empty());
    }
}
