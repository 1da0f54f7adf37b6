//! Questions from passers-by who have no account. They are screened before anyone sees them.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    Act, ConversationEvent, Language, ParticipantId, ParticipantKind, ParticipantRef, Phase, limits, text, vet_name,
};

use crate::{
    Objection, host::course::Course, roster::names::qualified, rules::safety, scene::Scene, step::Step, text::wording,
};

/// What a passer-by asks, before it is screened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// Refused if it is blank, or has more than [`limits::VISITOR_CHARS`] characters.
    pub text: String,
    /// The asker's name. Left out or blank, the word for a bystander in the question's language.
    #[serde(default)]
    pub name: Option<String>,
    /// An agent.
    #[serde(default)]
    pub to: Option<String>,
}

pub(crate) fn line_for(
    scene: &Scene,
    course: &Course,
    step: &mut Step,
    question: Question,
) -> Result<ConversationEvent, Objection> {
    if course.is_over() {
        return Err(text!("refusal-ended").into());
    }
    if course.phase() == Phase::Paused || scene.hush.is_on() {
        return Err(text!("refusal-paused").into());
    }
    let text = question.text.replace(char::is_control, " ").trim().to_owned();
    if text.is_empty() || text.chars().count() > limits::VISITOR_CHARS {
        return Err(text!("refusal-question-length", most = limits::VISITOR_CHARS).into());
    }
    let given = question.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    let mut name = given.map_or_else(|| wording::bystander_name(Language::of(&text)), str::to_owned);
    vet_name(text!("refusal-a-name"), &name)?;
    if question.name.is_some() && scene.names.is_another_s(&ParticipantId::visitor(), &name) {
        name = qualified(&name, &wording::bystander_name(Language::of(&name)));
    }
    let target = question.to.map(|to| scene.member_called(&to).map(|member| member.to_ref())).transpose()?;
    let sender = ParticipantRef { id: ParticipantId::visitor(), name, kind: ParticipantKind::Person };
    let mut event = step.new_event(sender, Act::Inform, text.into());
    if safety::has_blocked_word(scene, &event) || scene.terms.blocks(&event.sender.name) {
        return Err(text!("refusal-unsafe-question").into());
    }
    event.targets.extend(target);
    Ok(event)
}
