//! A talk among many, told as the chat between two that a model expects.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;
use serde_json::{Value, json};
use stackchan_protocol::{
    Act, ConversationEvent, Emotion, Language, ParticipantId, ParticipantKind, ParticipantRef, RequestMove, shorten,
    text, wire_name,
};
use stackchan_speech::Names;

use super::{model::Model, template::Template};
use crate::{briefing::language_of, keeper::Picture, notes::Passage};

/// A pasted essay must not fill a small model's context.
const LINE_CHARS: usize = 500;

/// All that a model is told for one turn.
#[derive(Clone)]
pub(crate) struct Situation {
    pub(crate) you: ParticipantRef,
    /// In place of the model's own.
    pub(crate) persona: Option<String>,
    pub(crate) briefing: String,
    pub(crate) others: Vec<String>,
    pub(crate) topic: Option<String>,
    pub(crate) is_new_topic: bool,
    pub(crate) summary: Option<String>,
    /// Lines, the results of its tools, and notices of interruptions, oldest first.
    pub(crate) past: Vec<ConversationEvent>,
    pub(crate) question: Option<ConversationEvent>,
    pub(crate) quoted: Option<ConversationEvent>,
    pub(crate) has_met_the_asker: bool,
    pub(crate) is_about_a_picture: bool,
    /// That picture, if a model may be shown it.
    pub(crate) picture: Option<Picture>,
    /// `None` if it has no notes at all.
    pub(crate) passages: Option<Vec<Passage>>,
    /// The passages have words of the question itself.
    pub(crate) notes_fit: bool,
    pub(crate) nudge: Option<Nudge>,
}

/// Why a model is asked again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Nudge {
    Empty,
    Repeated,
}

impl Situation {
    /// A talk in which nothing has happened yet.
    pub(crate) fn new(you: ParticipantRef, persona: Option<String>, briefing: String) -> Self {
        Self {
            you,
            persona,
            briefing,
            others: Vec::new(),
            topic: None,
            is_new_topic: false,
            summary: None,
            past: Vec::new(),
            question: None,
            quoted: None,
            has_met_the_asker: false,
            is_about_a_picture: false,
            picture: None,
            passages: None,
            notes_fit: false,
            nudge: None,
        }
    }

    /// A visitor says this to a robot in the lobby.
    pub(super) fn example(language: Language, words: &str) -> Self {
        let name = text!("adapter-robot-name", number = 1).in_language(language);
        let briefing = text!("host-briefing", name, band = "lobby").in_language(language);
        let you = ParticipantRef { id: "robot".parse().expect("it is a valid id"), name, kind: ParticipantKind::Agent };
        Self::new(you, None, briefing).asked(words)
    }

    /// With this from a visitor as what it is to answer.
    pub(crate) fn asked(self, words: &str) -> Self {
        let name = text!("host-bystander-name").in_language(self.language());
        let visitor = ParticipantRef { id: ParticipantId::visitor(), name, kind: ParticipantKind::Person };
        let conversation = "lobby".parse().expect("it is a valid id");
        let question = ConversationEvent::new(
            conversation,
            "1".parse().expect("it is a valid id"),
            visitor,
            Act::Inform,
            words.into(),
        );
        Self { question: Some(question), ..self }
    }

    pub(crate) fn language(&self) -> Language {
        language_of(&self.briefing)
    }

    /// What changes from turn to turn comes last, so that a server can reuse its work on the rest. After the system's
    /// message the roles alternate, from the user's to the user's, as some templates insist.
    pub(crate) fn messages(&self, model: &Model) -> Result<Vec<Value>, String> {
        let usual = Template::usual(self.language());
        let (system, mut cue) = model.manner().template.as_ref().unwrap_or(&usual).render(&self.values(model))?;
        if self.is_about_a_picture && self.picture_for(model).is_none() {
            cue = format!("{}\n{cue}", text!("adapter-picture-unseen").in_language(self.language()));
        }
        let mut turns: Vec<(bool, String)> = Vec::new();
        // The cue quotes the question, so as the last line it would stand there twice.
        let is_in_the_cue =
            self.question.as_ref().is_some_and(|asked| self.past.last().is_some_and(|last| last.key() == asked.key()));
        let past = &self.past[..self.past.len() - usize::from(is_in_the_cue)];
        let told = past.iter().filter(|event| !self.would_distract(event)).filter_map(|event| self.tell(event));
        for (is_own, text) in told.chain([(false, format!("\n{cue}"))]) {
            match turns.last_mut() {
                Some((was_own, earlier)) if *was_own == is_own => *earlier = format!("{earlier}\n{text}"),
                _ => turns.push((is_own, text.trim_start().to_owned())),
            }
        }
        if turns.first().is_some_and(|(is_own, _)| *is_own) {
            turns.insert(0, (false, text!("adapter-your-turn-aside").in_language(self.language())));
        }
        let message = |(is_own, text)| json!({"role": if is_own { "assistant" } else { "user" }, "content": text});
        Ok([json!({"role": "system", "content": system})].into_iter().chain(turns.into_iter().map(message)).collect())
    }

    pub(crate) fn picture_for(&self, model: &Model) -> Option<&Picture> {
        if model.manner().sees { self.picture.as_ref() } else { None }
    }

    /// Puts the picture, if the model is shown one, into the last message of the user.
    pub(crate) fn add_picture(&self, model: &Model, messages: &mut [Value]) {
        let last = messages.iter_mut().rfind(|message| message["role"] == "user");
        if let Some((Picture { mime_type, bytes }, last)) = self.picture_for(model).zip(last) {
            let url = format!("data:{mime_type};base64,{}", BASE64_STANDARD.encode(bytes));
            last["content"] =
                json!([{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": last["content"]}]);
        }
    }

    pub(crate) fn names(&self) -> Names {
        let speakers = self.past.iter().chain(&self.question).map(|event| event.sender.name.clone());
        Names::new(&self.you.name, self.others.iter().cloned().chain(speakers))
    }

    fn values(&self, model: &Model) -> Value {
        let line = |event: &ConversationEvent| json!({"name": event.sender.name, "text": self.words_of(event), "is_own": event.sender.id == self.you.id});
        json!({
            "name": self.you.name,
            "persona": self.persona.as_deref().or(model.persona()),
            "briefing": self.briefing,
            "others": self.others,
            "summary": self.summary,
            "topic": self.topic,
            "is_new_topic": self.is_new_topic,
            "has_notes": self.passages.is_some(),
            "notes": self.passages.as_deref().unwrap_or_default(),
            "notes_fit": self.notes_fit,
            "question": self.question.as_ref().map(line),
            "quoted": self.quoted.as_ref().map(line),
            "has_met": self.has_met_the_asker,
            "nudge": self.nudge,
        })
    }

    /// With the robots' small talk before it, a small model goes on with that and leaves its notes unread.
    fn would_distract(&self, event: &ConversationEvent) -> bool {
        let is_small_talk = event.sender.kind == ParticipantKind::Agent && event.answers.is_empty() && !event.private;
        self.notes_fit && is_small_talk
    }

    /// With whether it is the model's own line.
    fn tell(&self, event: &ConversationEvent) -> Option<(bool, String)> {
        let words = self.words_of(event);
        let name = &event.sender.name;
        if let Some(request) =
            event.request.as_ref().filter(|request| event.private && request.action != Some(RequestMove::Open))
        {
            let tool = request.tool.as_deref()?;
            let state = wire_name(&request.state?);
            event.text()?;
            return Some((false, text!("adapter-tool-result", tool, state, words).in_language(self.language())));
        }
        event.spoken_text()?;
        if event.is_between_people() {
            return None;
        }
        if event.sender.id == self.you.id {
            let face =
                event.emotion.filter(|face| *face != Emotion::Neutral).map(|face| format!("[{}] ", wire_name(&face)));
            return Some((true, face.unwrap_or_default() + &words));
        }
        let told = match event.sender.kind {
            ParticipantKind::Person => text!("adapter-line-of-person", name, words),
            ParticipantKind::Agent => text!("adapter-line-of-robot", name, words),
            ParticipantKind::Host => return Some((false, format!("{name}: {words}"))),
        };
        Some((false, told.in_language(self.language())))
    }

    /// As far as they were said. They are kept to one line, so that nobody can write a line of another's into their own.
    fn words_of(&self, event: &ConversationEvent) -> String {
        let whole = event.text().unwrap_or_default().replace(char::is_control, " ");
        let mut interruptions = self.past.iter().filter_map(|notice| notice.interruption.as_ref());
        match interruptions.find(|interruption| interruption.is_of(event)) {
            Some(it) => format!("{}…", whole.chars().take(it.said_chars.min(LINE_CHARS)).collect::<String>()),
            None => shorten(&whole, LINE_CHARS).into_owned(),
        }
    }
}

/// Asks for the summary so far and the situation's past as one new summary.
pub(crate) fn summary_request(situation: &Situation) -> Vec<Value> {
    let name = &situation.you.name;
    let told = situation.past.iter().filter_map(|event| situation.tell(event));
    let lines = told.map(|(is_own, text)| if is_own { format!("{name}: {text}") } else { text });
    let talk = situation.summary.iter().cloned().chain(lines).collect::<Vec<_>>().join("\n");
    let task = text!("adapter-sum-up").in_language(situation.language());
    vec![json!({"role": "user", "content": format!("{talk}\n\n{task}")})]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chat::{model::Manner, service::ChatService},
        http::Endpoint,
    };

    #[test]
    fn small_talk_is_left_out_only_where_notes_fit_the_question_and_answers_to_people_stay() {
        let mut situation = Situation::example(Language::En, "How much is it?");
        let mut small_talk = situation.question.clone().unwrap();
        small_talk.sender = situation.you.clone();
        small_talk.content = "I like trains.".into();
        let mut answer = small_talk.clone();
        answer.content = "We open at ten.".into();
        answer.answers = vec!["0".parse().unwrap()];
        situation.past = vec![small_talk, answer];
        let endpoint = Endpoint::new("http://127.0.0.1".parse().unwrap(), None).unwrap();
        let service = ChatService { endpoint, model: None, persona: None, options: Default::default() };
        let model = Model::new(String::new(), service, Manner::default());
        for notes_fit in [false, true] {
            situation.notes_fit = notes_fit;
            let prompt = json!(situation.messages(&model).unwrap()).to_string();
            assert_eq!([prompt.contains("trains"), prompt.contains("at ten")], [!notes_fit, true], "{prompt}");
        }
    }
}
