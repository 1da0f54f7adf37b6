use stackchan_protocol::{Language, text};

/// What a robot says while its answer is not ready. Each takes about half a second.
pub fn fillers(language: Language) -> Vec<String> {
    text!("adapter-fillers").in_language(language).split(" / ").map(str::to_owned).collect()
}
