/// A Matrix ID as it stands in running text: a user, a room, an alias or an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MatrixId<'a> {
    /// The whole id, with its `@`, `#`, `!` or `$`.
    pub text: &'a str,
}

/// The length of an id that is a hash, and names no server.
const HASH_CHARS: usize = 43;

impl<'a> MatrixId<'a> {
    /// `text` with each id replaced by what `words_for` makes of it.
    pub fn replace_in(text: &'a str, mut words_for: impl FnMut(Self) -> String) -> String {
        let mut replaced = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(['@', '#', '!', '$']) {
            replaced.push_str(&rest[..start]);
            rest = &rest[start..];
            let is_inside_a_word = replaced.ends_with(|c: char| c.is_ascii_alphanumeric());
            let id = if is_inside_a_word { None } else { Self::at_start_of(rest) };
            replaced.push_str(&id.map_or_else(|| rest[..1].to_owned(), &mut words_for));
            rest = &rest[id.map_or(1, |id| id.text.len())..];
        }
        replaced + rest
    }

    /// The name in a user's id or an alias. Other ids have none.
    pub fn localpart(&self) -> Option<&'a str> {
        self.text.strip_prefix(['@', '#'])?.split(':').next()
    }

    fn at_start_of(text: &'a str) -> Option<Self> {
        let run = |from: usize, others: &str| {
            let is_part = |c: char| c.is_ascii_alphanumeric() || others.contains(c);
            from + text[from..].find(|c| !is_part(c)).unwrap_or(text.len() - from)
        };
        if text.starts_with(['!', '$']) && run(1, "_-") == 1 + HASH_CHARS {
            return Some(Self { text: &text[..=HASH_CHARS] });
        }
        let colon = Some(run(1, "._=-/+")).filter(|colon| *colon > 1 && text[*colon..].starts_with(':'))?;
        let server = text[colon + 1..run(colon + 1, ".-")].trim_end_matches(['.', '-']);
        let mut end = colon + 1 + server.len();
        if let Some(port) = text[end..].strip_prefix(':') {
            let digits = port.find(|c: char| !c.is_ascii_digit()).unwrap_or(port.len());
            end += if digits > 0 { 1 + digits } else { 0 };
        }
        (server.contains('.') || server == "localhost").then(|| Self { text: &text[..end] })
    }
}
