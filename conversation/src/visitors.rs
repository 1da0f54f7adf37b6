//! Questions from passers-by who have no account. They are screened before anyone sees them.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    Act, EventId, Language, ParticipantId, ParticipantKind, ParticipantRef, Phase, check_name, limits,
};

use crate::{Conversation, Effect, Millis, Refusal, Shells, names::qualified, step::Step, wording};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    #[serde(default)]
    pub name: Option<String>,
    /// An agent.
    #[serde(default)]
    pub to: Option<String>,
}

impl Conversation {
    /// A refused question changes nothing.
    pub fn take_question(
        &mut self,
        now: Millis,
        shells: &mut Shells,
        question: Question,
    ) -> Result<(EventId, Vec<Effect>), Refusal> {
        let invalid = |why: &str| Err(Refusal::Invalid(why.to_owned()));
        if self.is_over() {
            return invalid("the conversation has ended");
        }
        if self.host.phase == Phase::Paused || self.playout.is_hushed() {
            return invalid("the conversation is paused");
        }
        let text = question.text.replace(char::is_control, " ").trim().to_owned();
        if text.is_empty() || text.chars().count() > limits::VISITOR_CHARS {
            return invalid(&format!("a question has 1 to {} characters", limits::VISITOR_CHARS));
        }
        let name = question.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let name = name.unwrap_or(wording::bystander_name(Language::of(&text))).to_owned();
        check_name("a name", &name).map_err(Refusal::Invalid)?;
        let name = match self.names.is_another_s(&ParticipantId::visitor(), &name) && question.name.is_some() {
            true => qualified(&name, wording::bystander_name(Language::of(&name))),
            false => name,
        };
        let target = question.to.map(|to| self.member_called(&to).map(|member| member.to_ref())).transpose()?;
        let sender = ParticipantRef { id: ParticipantId::visitor(), name, kind: ParticipantKind::Person };
        let mut event = self.new_event(sender, Act::Inform, text.into());
        if self.has_blocked_word(&event) || self.blocks(&event.sender.name) {
            return invalid("a safety rule of this conversation stops that");
        }
        event.targets.extend(target);
        let (id, mut step) = (event.event_id.clone(), Step::new(now, shells));
        self.commit(&mut step, event);
        Ok((id, self.settle(step)))
    }
}
