//! The words in a formatted message, and the format for the host's own.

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

/// Gives the words for a pill, from its user and its label.
type NameOf<'a> = dyn FnMut(&UserId, &str) -> String + 'a;

pub(super) fn words(html: &str, name_of: &mut NameOf) -> Option<String> {
    if html.matches('<').count() > MOST_TAGS {
        return None;
    }
    let mut text = String::new();
    Html::parse(html).children().for_each(|node| collect(&node, &mut text, name_of));
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Some(lines.join("\n"))
}

fn collect(node: &NodeRef, text: &mut String, name_of: &mut NameOf) {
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
        let label: String = node.children().filter_map(|child| Some(child.as_text()?.borrow().to_string())).collect();
        return text.push_str(&name_of(&user, &label));
    }
    if tag == "ol" {
        // Markdown makes a list of "7." or "2026. What a year", and the number is then nowhere in the text.
        let start = attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1_u64);
        for (place, item) in node.children().filter(|child| child.as_element().is_some()).enumerate() {
            let mut words = String::new();
            collect(&item, &mut words, name_of);
            text.push_str(&format!("\n{}. {}\n", start.saturating_add(place as u64), words.trim()));
        }
        return;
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

pub(super) fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>")
}

/// Lines such as `!sc who — List the robots` become a list, and one that ends in a colon is its heading.
pub(super) fn of_notice(text: &str) -> String {
    let lines: Vec<_> =
        text.lines().map(|line| (line, line.split_once(" — ").filter(|(form, _)| form.starts_with("!sc ")))).collect();
    let mut html = String::new();
    for run in lines.chunk_by(|(_, one), (_, other)| one.is_some() == other.is_some()) {
        let items = run.iter().filter_map(|(_, item)| *item);
        let items: String =
            items.map(|(form, help)| format!("<li><code>{}</code> {}</li>", as_html(form), as_html(help))).collect();
        if !items.is_empty() {
            html.push_str(&format!("<ul>{items}</ul>"));
            continue;
        }
        let prose = |(line, _): &(&str, _)| {
            if line.ends_with(':') { format!("<strong>{}</strong>", as_html(line)) } else { as_html(line) }
        };
        html.push_str(&Vec::from_iter(run.iter().map(prose)).join("<br>"));
    }
    html
}
