/// About how long `text` takes to say, in milliseconds: seven morae or fifteen letters a second, and a breath.
pub fn speech_time(text: &str) -> u64 {
    let each = |c: char| match c {
        '\u{4e00}'..='\u{9fff}' => 260,
        '0'..='9' => 200,
        _ if c.is_ascii() => 65,
        _ => 140,
    };
    300 + text.chars().map(each).sum::<u64>()
}
