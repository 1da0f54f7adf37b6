//! The host's answers to people in the room. Anyone can cause one, so they are rationed.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, ParticipantId, ToRoom};

use crate::{Millis, scene::Scene, step::Step};
const REPLY_WINDOW: Millis = 60_000;
/// Within that window, to people who are no moderators.
const MOST_REPLIES: usize = 30;
/// Under a rate limit each reply takes the place of a line.
const MOST_PACED_REPLIES: usize = 4;

/// When the last replies were sent.
#[derive(Debug, Default)]
pub(crate) struct Replies(VecDeque<Millis>);

impl Replies {
    /// Counts one, if there is room for it.
    pub(crate) fn allow_one(&mut self, scene: &Scene, now: Millis) -> bool {
        let most = if scene.pace.of(&ParticipantId::host()) > 0 { MOST_PACED_REPLIES } else { MOST_REPLIES };
        self.0.retain(|at| at + REPLY_WINDOW > now);
        let has_room = self.0.len() < most;
        if has_room {
            self.0.push_back(now);
        }
        has_room
    }
}

/// Sends a notice to the people in the room. The agents have no use for it.
pub(crate) fn reply(scene: &mut Scene, step: &mut Step, mut notice: ConversationEvent) {
    notice.age_ms = Some(0);
    scene.publish(step, ToRoom::Event { event: Box::new(notice.clone()), mentions: Vec::new() });
    scene.record(step, &notice, None);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::scene;

    #[test]
    fn a_flood_gets_its_share_of_each_minute_and_no_more() {
        let scene = scene(json!({}), &[]);
        let mut replies = Replies::default();
        let allowed = [0, REPLY_WINDOW - 1, REPLY_WINDOW]
            .map(|now| (0..100).map(|_| usize::from(replies.allow_one(&scene, now))).sum::<usize>());
        assert_eq!(allowed, [MOST_REPLIES, 0, MOST_REPLIES]);
    }
}
