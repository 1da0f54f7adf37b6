//! Finds where Rust and the pages ask the catalogue for a message.

use std::collections::BTreeSet;

use regex::Regex;
use syn::{
    Expr, Ident, LitStr, Token,
    buffer::{Cursor, TokenBuffer},
    parse::{ParseStream, Parser},
};

use crate::repository::Files;

pub(crate) struct Call {
    pub(crate) path: String,
    pub(crate) id: String,
    /// `None` if the call does not spell them out.
    pub(crate) arguments: Option<BTreeSet<String>>,
    /// A page is served only its own file of the catalogue.
    pub(crate) only_from: Option<String>,
}

/// Goes by tokens, since many calls stand inside other macros, where a syntax tree ends.
pub(crate) fn in_rust(files: &Files) -> Vec<Call> {
    let mut calls = Vec::new();
    for (path, source) in files {
        find_macros(path, TokenBuffer::new2(source.parse().unwrap()).begin(), &mut calls);
    }
    calls
}

fn find_macros(path: &str, mut cursor: Cursor, calls: &mut Vec<Call>) {
    while let Some((_, next)) = cursor.token_tree() {
        if let Some((inside, ..)) = cursor.any_group() {
            find_macros(path, inside, calls);
        } else if let Some((name, _)) = cursor.ident()
            && (name == "text" || name == "words")
            && let Some((bang, after_bang)) = next.punct()
            && bang.as_char() == '!'
            && let Some((inside, ..)) = after_bang.any_group()
            // Without a literal it is a macro that passes its own input on.
            && let Some((id, _)) = inside.literal()
        {
            let call = |input: ParseStream| parse_macro(path, input);
            calls.push(call.parse2(inside.token_stream()).unwrap_or_else(|error| panic!("{path}: {id}: {error}")));
        }
        cursor = next;
    }
}

fn parse_macro(path: &str, input: ParseStream) -> syn::Result<Call> {
    let id = input.parse::<LitStr>()?.value();
    let mut arguments = BTreeSet::new();
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        arguments.insert(input.parse::<Ident>()?.to_string());
        if input.parse::<Option<Token![=]>>()?.is_some() {
            input.parse::<Expr>()?;
        }
    }
    Ok(Call { path: path.to_owned(), id, arguments: Some(arguments), only_from: None })
}

/// The calls of `t` in the scripts, each of which is under `web/PAGE/`.
pub(crate) fn in_pages(files: &Files) -> Vec<Call> {
    let call = Regex::new(r#"\bt\(\s*["'`]([^"'`]*)["'`]\s*,?\s*"#).unwrap();
    let mut calls = Vec::new();
    for (path, source) in files {
        let page = path.split('/').skip_while(|folder| *folder != "web").nth(1).unwrap();
        for found in call.captures_iter(source) {
            let rest = &source[found.get(0).unwrap().end()..];
            let arguments = if rest.starts_with(')') { Some(BTreeSet::new()) } else { keys_of_object(rest) };
            let only_from = Some(format!("page-{page}.ftl"));
            calls.push(Call { path: path.clone(), id: found[1].to_owned(), arguments, only_from });
        }
    }
    calls
}

/// The keys of the object literal that `script` starts with. `None` if it starts with none, or that has a spread.
fn keys_of_object(script: &str) -> Option<BTreeSet<String>> {
    let mut outermost = String::new();
    let mut depth = 0;
    let mut open_quote = None;
    for character in script.strip_prefix('{')?.chars() {
        match character {
            _ if open_quote == Some(character) => open_quote = None,
            _ if open_quote.is_some() => {}
            '"' | '\'' | '`' => open_quote = Some(character),
            '}' if depth == 0 => break,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if depth == 0 => outermost.push(character),
            _ => {}
        }
    }
    if outermost.contains("...") {
        return None;
    }
    let keys = outermost.split(',').map(|property| property.split(':').next().unwrap().trim());
    Some(keys.filter(|key| !key.is_empty()).map(str::to_owned).collect())
}
