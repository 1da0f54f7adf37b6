//! A charter from its text, or the line of its first mistake.

use stackchan_protocol::{Charter, Text, text};

use super::{mistake, outline::Outline};
use crate::text_file;

type Mistake = (u64, Text);

pub(super) fn parse(text: &str) -> Result<Charter, Mistake> {
    let text = text_file::tidy(text);
    if text.trim().is_empty() {
        return Err((1, text!("cli-charter-empty")));
    }
    parse_tidy(&text).map_err(|(line, why)| match text_file::look_alike(&text) {
        Some((slip, what)) if slip == line => (line, what),
        Some((slip, what)) => (line, text!("cli-charter-see-also", why, slip, what)),
        None => (line, why),
    })
}

fn parse_tidy(text: &str) -> Result<Charter, Mistake> {
    let charter: Charter = text_file::parse_yaml(text).map_err(|error| place(text, &error))?;
    charter.check().map_err(|why| {
        let english = why.in_english();
        let key = english.split([':', ' ']).next().unwrap_or_default();
        (Outline::of(text).map_or(1, |outline| outline.line_of(key)), why)
    })?;
    Ok(charter)
}

fn place(text: &str, error: &serde_saphyr::Error) -> Mistake {
    let at = error.location().map_or((1, 1), |at| (at.line().max(1), at.column()));
    let typed = text.lines().nth(at.0 as usize - 1).unwrap_or_default();
    let said = error.to_string();
    let said = said.rsplit_once(" at line ").map_or(said.as_str(), |(said, _)| said);
    let Some(outline) = Outline::of(text) else {
        // The parser notices a tab a line or two later, or takes its line for a part of the one before.
        let with_a_tab = text.lines().zip(1..).find(|(line, _)| is_indented_by_a_tab(line));
        return match with_a_tab {
            Some((_, number)) => (number, text!("cli-charter-hint-tab")),
            None => (at.0, mistake::in_syntax(said, typed)),
        };
    };
    let (key, line) = outline.key_at(at).unwrap_or(("", at.0));
    let typed = text.lines().nth(line as usize - 1).unwrap_or_default();
    if is_indented_by_a_tab(typed) {
        return (line, text!("cli-charter-hint-tab"));
    }
    (line, mistake::at_key(key, said, typed))
}

fn is_indented_by_a_tab(line: &str) -> bool {
    let words = line.trim_start();
    line[..line.len() - words.len()].contains('\t') && !words.is_empty() && !words.starts_with('#')
}

#[cfg(test)]
mod tests {
    use stackchan_protocol::Language;

    use super::*;

    #[test]
    fn a_mistake_is_placed_by_line_and_key() {
        let cases = [
            ("band: a\nmembers:\n  - name: x\n    breif: y", 4, "members[0].breif: ", "did you mean brief?"),
            ("band: a\nmembers:\n  - name: x\n  - role: y", 4, "members[1]", "name is missing"),
            ("band: a\nmembers:\n  - name: x\n  - name: x", 4, "members[1].name: ", "two seats"),
            ("band: a\nlimits:\n  pause_ms: 1\n  bid_ms: 1", 4, "limits.bid_ms: ", "outside 10 to 5000"),
            ("band: a\nlimits:\n  pause_ms: soon", 3, "limits.pause_ms: ", "a whole number"),
            ("band: a\nrules:\n  - fine\n  - note: be kind", 4, "rules[1]", "needs quotes"),
            ("band: a\n\nhost: {type: agentParticipant}", 3, "host.seat: ", "needs a seat"),
            ("band: a\nhost:\n  type: polcy", 3, "host.type: ", "did you mean policy?"),
            ("band: a\ntools:\n  - kanban\n  - name: wiki\n    ulr: x", 4, "tools[1]", "no key ulr"),
            ("band: a\nrules:\n\t- x", 3, "", "has a tab"),
            (&format!("band: a\ndemo: {}{}", "[".repeat(60), "]".repeat(60)), 2, "", "too deeply"),
            (
                &format!("band: a\nmembers:\n  - name: x\n    brief: {}", "あ".repeat(8001)),
                4,
                "members[0].brief",
                "24000",
            ),
            ("purpose: x", 1, "", "band is missing"),
            ("band:\npurpose: x", 1, "band: ", "a short name"),
            ("band: two words", 1, "band: ", "no spaces"),
            ("band: a\nlimits:\n\trobot_turns: 20\npurpose: x", 3, "", "has a tab"),
            ("band: a\nlimits:\n  pause_ms: 1\n\tbid_ms: 20\npurpose: x", 4, "", "has a tab"),
            ("band: a\npurpose: x\n\tlanguage: ja", 3, "", "has a tab"),
            ("band: a\nlimits: {robot_turns: -1}", 2, "limits.robot_turns: ", "a whole number"),
            ("band: a\nlimits: {robot_turns: 1.5}", 2, "limits.robot_turns: ", "a whole number"),
            ("band: a\nlimits: 20", 2, "limits: ", "keys of its own"),
            ("band: a\nrules: be kind", 2, "rules: ", "a list"),
            ("band: a\nmembers:\n  - judge", 3, "members[0]: ", "a seat"),
            ("band: a\nmanners: {fillers: 3}", 2, "manners.fillers: ", "true, false"),
            ("band: a\nlanguage: fr", 2, "language: ", "ja, en"),
            ("band: a\nband: b", 2, "", "twice"),
            ("band: a\npurpose: note: this", 2, "", "needs quotes"),
            ("just words", 1, "", "band: lobby"),
        ];
        let mut faults = Vec::new();
        for (text, line, key, words) in cases {
            let (found, why) = parse(text).unwrap_err();
            let english = why.in_english();
            let is_translated = Language::of(&why.in_language(Language::Ja).replace('あ', "")) == Language::Ja;
            if !(found == line && english.starts_with(key) && english.contains(words) && is_translated) {
                faults.push(format!("{text:?}: {found}: {english}"));
            }
        }
        assert_eq!(faults, [""; 0]);
    }

    #[test]
    fn a_number_in_quotes_or_in_wide_digits_is_that_number() {
        let with = |number: &str| {
            let keys = format!("limits: {{robot_turns: {number}}}\nsafety: {{max_chars: {number}}}");
            parse(&format!("band: a\n{keys}\ntopics: [{{title: t, turns: {number}}}]")).unwrap()
        };
        assert_eq!(with("20").limits.robot_turns, 20);
        assert_eq!(["\"20\"", "' 20 '", "２０"].map(with), [(); 3].map(|()| with("20")));
    }

    const CLEAN: &str = "band: a\npurpose: 雑談\nmembers:\n  - name: x\n    role: judge\n";

    #[test]
    fn a_charter_as_people_save_it_is_read_as_the_clean_one_or_the_cause_is_named() {
        for saved in [
            format!("\u{feff}{CLEAN}"),
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace('\n', "\u{3000}\n"),
        ] {
            assert_eq!(parse(&saved), parse(CLEAN), "{saved:?}");
        }
        let slips = [
            ("band: ", "band：", "not with ："),
            ("purpose: ", "purpose：", "not with ："),
            ("name: ", "name：", "not with ："),
            ("role: ", "role:\u{3000}", "full-width space"),
            ("purpose: ", "purpose:\u{a0}", "no-break space"),
            ("  - ", "\u{3000}- ", "full-width space"),
            ("- ", "-\u{3000}", "full-width space"),
            ("band", "```yaml\nband", "Markdown"),
            (CLEAN, "\n", "empty"),
        ];
        for (clean, typed, cause) in slips {
            let (_, why) = parse(&CLEAN.replace(clean, typed)).unwrap_err();
            assert!(why.in_english().contains(cause), "{typed:?}: {why:?}");
        }
    }

    #[test]
    fn fuzz_charters() {
        let seeds = [CLEAN, include_str!("../../charters/team.yml"), include_str!("../../charters/talk-show.yml")];
        crate::fuzz::with_text(&seeds, |text| parse(text).is_ok());
    }
}
