//! Questions from passers-by who have no account. They are screened before anyone sees them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_protocol::{
    Act, ConversationEvent, EventId, Language, ParticipantId, ParticipantKind, ParticipantRef, Phase, limits, shorten,
    text, vet_name,
};

use crate::{
    Objection, bounded::push_bounded, host::course::Course, roster::names::qualified, rules::safety, scene::Scene,
    step::Step, text::wording,
};

const MOST_KNOWN: usize = 1000;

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

impl Question {
    /// Its text as the record gets it.
    pub fn words(&self) -> String {
        self.text.replace(char::is_control, " ").trim().to_owned()
    }
}

/// A visitor who is known again.
#[derive(Debug, Clone, Copy)]
pub struct Asker<'a> {
    /// Their secret.
    pub key: &'a str,
    /// What they call this question, if they want to find it again.
    pub question_id: Option<&'a str>,
}

impl Asker<'_> {
    /// That of their question, which nobody else can give to another.
    pub fn event_id(&self) -> Option<EventId> {
        let hash = Sha256::digest(serde_json::json!([self.key, self.question_id?]).to_string());
        Some(EventId::of_question(u64::from_be_bytes(*hash.first_chunk()?)))
    }
}

/// Each has a tag, and a name that no other of them has.
#[derive(Debug, Default)]
pub(crate) struct Visitors(VecDeque<(String, String)>);

impl Visitors {
    pub(crate) fn line_for(
        &mut self,
        scene: &Scene,
        course: &Course,
        step: &mut Step,
        asker: Option<Asker>,
        question: Question,
    ) -> Result<ConversationEvent, Objection> {
        let has_given_a_name = question.name.as_ref().is_some_and(|name| !name.trim().is_empty());
        let mut line = screened(scene, course, step, question)?;
        if let Some(asker @ Asker { key, .. }) = asker {
            line.event_id = asker.event_id().unwrap_or(line.event_id);
            let tag = hex::encode(&Sha256::digest(format!("{} {key}", scene.id()))[..8]);
            let known = self.0.iter().find(|(known, _)| *known == tag && !has_given_a_name);
            line.sender.name = known.map_or_else(|| self.free_name(&tag, &line.sender.name), |(_, name)| name.clone());
            line.visitor = Some(tag);
            self.recall(&line);
        }
        Ok(line)
    }

    pub(crate) fn recall(&mut self, line: &ConversationEvent) {
        if let Some(tag) = &line.visitor
            && line.sender.id == ParticipantId::visitor()
        {
            self.0.retain(|(known, _)| known != tag);
            push_bounded(&mut self.0, (tag.clone(), line.sender.name.clone()), MOST_KNOWN);
        }
    }

    fn free_name(&self, tag: &str, wanted: &str) -> String {
        let is_free = |name: &String| self.0.iter().all(|(other, taken)| other == tag || taken != name);
        let numbered = (2..).map(|number| format!("{} {number}", shorten(wanted, limits::NAME_CHARS - 6)));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

fn screened(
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
    let text = question.words();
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
