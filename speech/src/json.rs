//! Small models sometimes wrap their line in a JSON object.

use serde_json::Value;

/// The likeliest first.
const KEYS_OF_A_LINE: [&str; 11] =
    ["response", "answer", "reply", "text", "message", "speech", "line", "content", "回答", "返答", "セリフ"];

/// Whether it starts as an object does, in a fence or not.
pub(crate) fn is_an_object(answer: &str) -> bool {
    unfenced(answer).strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// The line in the object, and what is written after that. An object with no line, such as a call of a tool, is not said.
pub(crate) fn unwrapped(answer: &str) -> String {
    let answer = unfenced(answer);
    let mut values = serde_json::Deserializer::from_str(answer).into_iter::<Value>();
    let Some(Ok(object)) = values.next() else { return String::new() };
    let line = KEYS_OF_A_LINE.iter().find_map(|key| object[key].as_str()).unwrap_or_default();
    let rest = answer[values.byte_offset()..].trim_start();
    format!("{line}\n\n{}", rest.strip_prefix("```").unwrap_or(rest))
}

fn unfenced(answer: &str) -> &str {
    let answer = answer.trim_start();
    answer.strip_prefix("```json").or(answer.strip_prefix("```")).unwrap_or(answer).trim_start()
}
