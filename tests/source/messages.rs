//! Reads one language of the Fluent catalogue.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::{
    ast::{Entry, Expression, InlineExpression, Pattern, PatternElement},
    parser,
};

use crate::repository::Files;

#[derive(Default)]
pub(crate) struct Messages {
    pub(crate) by_id: BTreeMap<String, Message>,
    pub(crate) file_names: BTreeSet<String>,
    /// Junk, and ids that stand twice.
    pub(crate) faults: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Message {
    pub(crate) path: String,
    /// The text of all its variants, without the placeables.
    pub(crate) text: String,
    pub(crate) references: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl Messages {
    pub(crate) fn parse(files: &Files) -> Self {
        let mut messages = Self::default();
        for (path, source) in files {
            messages.file_names.insert(file_name(path).to_owned());
            for entry in parser::parse(source.as_str()).unwrap_or_else(|(with_junk, _)| with_junk).body {
                match entry {
                    Entry::Junk { content } => messages.faults.push(format!("{path}: junk: {content}")),
                    Entry::Message(message) => messages.add(path, message.id.name, message.value),
                    _ => {}
                }
            }
        }
        messages
    }

    fn add(&mut self, path: &str, id: &str, value: Option<Pattern<&str>>) {
        let mut message = Message { path: path.to_owned(), ..Message::default() };
        match value {
            Some(pattern) => message.read_pattern(&pattern),
            None => self.faults.push(format!("{path}: {id} has no value")),
        }
        if let Some(earlier) = self.by_id.insert(id.to_owned(), message) {
            self.faults.push(format!("{path}: {id} is already in {}", earlier.path));
        }
    }

    /// The message and all that it refers to, however indirectly.
    pub(crate) fn reached_from<'a>(&'a self, id: &'a str) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut unvisited = vec![id];
        while let Some(id) = unvisited.pop() {
            if let Some(message) = self.by_id.get(id)
                && reached.insert(id)
            {
                unvisited.extend(message.references.iter().map(String::as_str));
            }
        }
        reached
    }

    /// With those of the messages that it refers to, which take their values from the same call.
    pub(crate) fn variables(&self, id: &str) -> BTreeSet<String> {
        self.reached_from(id).into_iter().flat_map(|id| self.by_id[id].variables.clone()).collect()
    }
}

impl Message {
    pub(crate) fn file_name(&self) -> &str {
        file_name(&self.path)
    }

    fn read_pattern(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => self.text.push_str(value),
                PatternElement::Placeable { expression } => self.read_expression(expression),
            }
        }
    }

    fn read_expression(&mut self, expression: &Expression<&str>) {
        match expression {
            Expression::Inline(inline) => self.read_inline(inline),
            Expression::Select { selector, variants } => {
                self.read_inline(selector);
                variants.iter().for_each(|variant| self.read_pattern(&variant.value));
            }
        }
    }

    fn read_inline(&mut self, inline: &InlineExpression<&str>) {
        match inline {
            InlineExpression::VariableReference { id } => self.variables.extend([id.name.to_owned()]),
            InlineExpression::MessageReference { id, .. } => self.references.extend([id.name.to_owned()]),
            InlineExpression::StringLiteral { value } => self.text.push_str(value),
            InlineExpression::Placeable { expression } => self.read_expression(expression),
            InlineExpression::FunctionReference { arguments, .. } => {
                arguments.positional.iter().for_each(|argument| self.read_inline(argument));
            }
            InlineExpression::NumberLiteral { .. } | InlineExpression::TermReference { .. } => {}
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}
