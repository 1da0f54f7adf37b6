use super::{Folded, ends_with_any, fold::Script, has_any, is_one_of};

const JAPANESE_ENDINGS: &str = "ですか|ますか|ませんか|でしょうか|でしたか|ましたか|かしら|っけ|だろうか|どう|どう思う|どこ|いつ|いくら|\
    なに|何|だれ|誰|どれ|どっち|なぜ|いかが|教えて|おしえて|教えてください";
const JAPANESE_QUESTION_WORDS: &str = "何が|何を|何し|何時|何歳|何色|なにが|なにを|なにし|なんで|なぜ|どこ|どれ|どっち|どんな|どうして|どうやって|\
    どうだった|誰が|だれが";
const ENGLISH_QUESTION_WORDS: &str = "what|what's|whats|where|where's|when|who|who's|why|how|how's|which";
pub(super) const AUXILIARIES: &str = "am|is|are|was|were|do|does|did|can|could|will|would|should|shall|may|have|has|isn't|aren't|\
    don't|didn't|can't|won't|wouldn't";
const SUBJECTS: &str = "i|you|we|it|there|he|she|they|anyone|anybody|this|that|the";

/// Whether the line ends by asking something. Speech recognition gives no question mark, so words count too.
pub(crate) fn is_question(text: &str) -> bool {
    asks(&Folded::new(text).text)
}

pub(super) fn asks(folded: &str) -> bool {
    let body = folded.trim_end_matches(|c| Script::of(c) == Script::Gap || c == '笑');
    let ending = &folded[body.len()..];
    if ending.contains('?') {
        return true;
    }
    let sentence = body.rsplit(['。', '!', '?', '.']).next().unwrap_or_default().trim();
    let is_unpunctuated = ending.is_empty();
    let english: Vec<_> = sentence.split_whitespace().take(2).collect();
    let asks_in_english = match english[..] {
        [first, second] if is_one_of(first, AUXILIARIES) => is_one_of(second, SUBJECTS),
        [first, second] => is_one_of(first, ENGLISH_QUESTION_WORDS) && !is_one_of(second, "a|an"),
        _ => false,
    };
    (ends_with_any(sentence, JAPANESE_ENDINGS) && !sentence.ends_with("そうですか"))
        || (is_unpunctuated && asks_in_english)
        || (is_unpunctuated && has_any(sentence, JAPANESE_QUESTION_WORDS) && !has_any(sentence, "でも|どこか|どれも"))
}
