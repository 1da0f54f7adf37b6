//! The words in a formatted message.

use ruma::{
    MatrixToUri, MatrixUri, OwnedUserId, UserId,
    html::{Html, NodeRef},
    matrix_uri::MatrixId,
};

/// Parsing and walking recurse, so a message with more is read from its plain body.
const MOST_TAGS: usize = 400;
/// A quoted reply, what is struck out, and what is no prose.
const UNSAID: [&str; 7] = ["mx-reply", "del", "s", "strike", "pre", "script", "style"];
const BLOCKS: [&str; 14] = ["br", "p", "div", "li", "tr", "td", "th", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"];

/// `name_of` gives the words for a pill.
pub(super) fn words(html: &str, name_of: &mut dyn FnMut(&UserId) -> String) -> Option<String> {
    if html.matches('<').count() > MOST_TAGS {
        return None;
    }
    let mut text = String::new();
    Html::parse(html).children().for_each(|node| collect(&node, &mut text, name_of));
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Some(lines.join("\n"))
}

fn collect(node: &NodeRef, text: &mut String, name_of: &mut dyn FnMut(&UserId) -> String) {
    if let Some(words) = node.as_text() {
        return text.push_str(&words.borrow().replace('\n', " "));
    }
    let Some(element) = node.as_element() else { return };
    let attribute = |name: &str| {
        element
            .attrs
            .borrow()
            .iter()
            .find(|attribute| &*attribute.name.local == name)
            .map(|found| found.value.to_string())
    };
    let tag = &*element.name.local;
    if UNSAID.contains(&tag) || attribute("data-mx-spoiler").is_some() {
        return;
    }
    if let Some(user) = attribute("href").and_then(|link| linked_user(&link)) {
        return text.push_str(&name_of(&user));
    }
    let gap = if BLOCKS.contains(&tag) { "\n" } else { "" };
    text.push_str(gap);
    node.children().for_each(|child| collect(&child, text, name_of));
    text.push_str(gap);
}

fn linked_user(link: &str) -> Option<OwnedUserId> {
    let id = MatrixToUri::parse(link)
        .map(|uri| uri.id().clone())
        .or_else(|_| MatrixUri::parse(link).map(|uri| uri.id().clone()));
    if let Ok(MatrixId::User(user)) = id { Some(user) } else { None }
}
