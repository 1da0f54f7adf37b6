//! The fields of a request that only some services take. One that refuses a field names it, and is asked without.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

const OLD_LIMIT: &str = "max_tokens";
const NEW_LIMIT: &str = "max_completion_tokens";

#[derive(Debug, Clone, Default)]
pub(super) struct Dialect {
    refused: BTreeSet<&'static str>,
}

impl Dialect {
    /// `options` are the owner's, which go before these.
    pub(super) fn fields(&self, most_tokens: u64, options: &Map<String, Value>) -> Vec<(&'static str, Value)> {
        let mut fields = vec![
            ("stream_options", json!({"include_usage": true})),
            // Ollama turns thinking on unless it is told this, and llama.cpp and vLLM unless they are told the next.
            ("reasoning_effort", "none".into()),
            ("chat_template_kwargs", json!({"enable_thinking": false})),
        ];
        if options.contains_key("reasoning_effort") || options.get("stream") == Some(&false.into()) {
            fields.retain(|(name, _)| *name == "stream_options" && !options.contains_key("stream"));
        }
        if !options.contains_key(OLD_LIMIT) && !options.contains_key(NEW_LIMIT) {
            fields.push((if self.refused.contains(OLD_LIMIT) { NEW_LIMIT } else { OLD_LIMIT }, most_tokens.into()));
        }
        fields.retain(|(name, _)| !self.refused.contains(name) && !options.contains_key(*name));
        fields
    }

    /// Leaves out the fields that a refusal names, or all but the limit if it names none. Returns whether there were any.
    pub(super) fn heed(&mut self, refusal: &str, sent: &[&'static str]) -> bool {
        let mut blamed: Vec<_> = sent.iter().filter(|name| refusal.contains(*name)).collect();
        if blamed.is_empty() {
            blamed = sent.iter().filter(|name| ![OLD_LIMIT, NEW_LIMIT].contains(name)).collect();
        }
        self.refused.extend(blamed.iter().copied());
        !blamed.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_field_is_left_out_and_the_limit_goes_by_its_other_name() {
        let mut dialect = Dialect::default();
        let mut sent_after = |refusal: &str| {
            let names =
                |dialect: &Dialect| Vec::from_iter(dialect.fields(9, &Map::new()).into_iter().map(|(name, _)| name));
            (dialect.heed(refusal, &names(&dialect)), names(&dialect).join(" "))
        };
        let limit = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
        assert_eq!(
            sent_after(limit),
            (true, "stream_options reasoning_effort chat_template_kwargs max_completion_tokens".into())
        );
        assert_eq!(sent_after("Invalid argument"), (true, NEW_LIMIT.into()));
        assert_eq!(sent_after("Invalid argument"), (false, NEW_LIMIT.into()));
    }
}
