//! A person has put an emoji on a robot's line, and the robot shows that it has seen it.

use stackchan_protocol::{ConversationEvent, GatewayFrame, React, Reaction};
use stackchan_speech::{Names, Utterance};

use super::stage::Stage;
use crate::{Cue, Millis, scene::Scene, step::Step};

/// A face needs this long to be seen, and a flood must not fill a robot's queue.
const APART: Millis = 500;

#[derive(Debug, Default)]
pub(super) struct Feedback {
    next_at: Millis,
}

impl Feedback {
    /// The event's content is the emoji, and its target the robot.
    pub(super) fn show(&mut self, scene: &Scene, step: &mut Step, stage: &Stage, event: &ConversationEvent) {
        let Some(robot) = event.targets.first().and_then(|target| scene.roster.get(&target.id)) else { return };
        if scene.hush.is_on() || scene.hush.is_private() || step.now < self.next_at {
            return;
        }
        self.next_at = step.now + APART;
        let reaction = meant_by(event.text().unwrap_or_default());
        stage.cue(step, || Some(Cue::React(robot.id.clone(), reaction)));
        let can_show = robot.card.capabilities.shell && scene.grant_of(robot).can_perform_own_shell_reactions;
        if robot.is_local() && robot.online && can_show {
            let react =
                React { conversation_id: scene.id().clone(), reaction, toward: event.sender.clone(), yaw_degrees: 0 };
            step.send(&robot.card.agent_id, GatewayFrame::React(react));
        }
    }
}

/// A face, always. Most emoji that are none are meant as praise.
fn meant_by(emoji: &str) -> Reaction {
    let expression = Utterance::of(emoji, &Names::new("", [])).expression;
    let faces = [Reaction::Happy, Reaction::Sad, Reaction::Angry, Reaction::Sleepy, Reaction::Doubt, Reaction::Neutral];
    let is_a_no = expression.gesture == Some(Reaction::Shake) || emoji.starts_with(['👎', '❌', '💔']);
    let otherwise = if is_a_no { Reaction::Sad } else { Reaction::Happy };
    faces.into_iter().find(|face| face.emotion() == expression.emotion).unwrap_or(otherwise)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{at, frames, line, robot, scene};

    #[test]
    fn each_emoji_means_a_face_and_a_flood_moves_the_robot_twice_a_second() {
        use Reaction::{Angry, Doubt, Happy, Sad};
        assert_eq!(["👍🏽", "🍰", "😢", "👎", "😡", "🤔"].map(meant_by), [Happy, Happy, Sad, Sad, Angry, Doubt]);
        let scene = scene(json!({}), &["a", "b"]);
        let mut reaction = line("@p", "👍");
        reaction.targets.push(robot("b").to_ref());
        let mut feedback = Feedback::default();
        let mut show =
            |now| frames(&at(now, |step| feedback.show(&scene, step, &Stage::default(), &reaction))).concat();
        assert_eq!([0, APART - 1, APART].map(&mut show), ["b: react", "", "b: react"]);
    }
}
