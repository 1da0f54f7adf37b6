//! Models write as a script does, with a name before each line.

/// A model that writes on past its own line gives the next one to these.
const CHAT_ROLES: [&str; 3] = ["user", "human", "ユーザー"];

/// Those whom a line could be labelled with.
#[derive(Debug, Clone, Default)]
pub struct Names {
    own: String,
    others: Vec<String>,
}

pub(crate) enum Label<'a> {
    /// The speaker's own, or none. This is what follows it.
    Own(&'a str),
    Another,
}

impl Names {
    /// The speaker's name, and everyone else's.
    pub fn new(own: &str, others: impl IntoIterator<Item = String>) -> Self {
        Self { own: own.to_owned(), others: others.into_iter().filter(|other| other != own).collect() }
    }

    pub(crate) fn label_of<'a>(&self, line: &'a str) -> Label<'a> {
        let mut others = self.others.iter().map(String::as_str).chain(CHAT_ROLES);
        if others.any(|name| name != self.own && after_label(line, name).is_some()) {
            return Label::Another;
        }
        Label::Own(after_label(line, &self.own).or_else(|| after_label(line, "assistant")).unwrap_or(line))
    }
}

/// `Ao: …`, `Ao (robot): …`, `【あお】…` or `あお「…」`.
fn after_label<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let unbracketed = line.strip_prefix('【').unwrap_or(line);
    let (start, mut rest) = unbracketed.split_at_checked(name.len())?;
    if name.is_empty() || !start.eq_ignore_ascii_case(name) {
        return None;
    }
    if let Some(remark) = rest.trim_start().strip_prefix(['(', '（']) {
        rest = remark.split_once([')', '）'])?.1;
    }
    let rest = rest.strip_prefix(" says").unwrap_or(rest);
    let is_quoted = rest.starts_with('「') && rest.split_once('」').is_none_or(|(_, after)| after.is_empty());
    if is_quoted { Some(rest) } else { Some(rest.trim_start().strip_prefix([':', '：', '】'])?.trim_start()) }
}
