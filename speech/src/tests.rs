use serde_json::{Value, json};

use super::*;

const CASES: &str = include_str!("cases.jsonl");

fn dictation(written: &str, most_ms: u64) -> Dictation {
    let own = if written.contains("みどり") { "みどり" } else { "Midori" };
    Dictation::new(Names::new(own, ["Ao".to_owned(), "あお".to_owned()]), most_ms)
}

fn dictate(dictation: &mut Dictation, written: &str, chars_at_once: usize) {
    for piece in written.chars().collect::<Vec<_>>().chunks(chars_at_once) {
        dictation.push(&String::from_iter(piece));
    }
}

#[test]
fn each_case_is_said_as_the_table_has_it_however_the_stream_is_cut() {
    let mut wrong = Vec::new();
    for case in CASES.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let written = case["written"].as_str().unwrap();
        let expected = json!([case["said"], case["emotion"], case["gesture"]]);
        for chars_at_once in [1, 3, 1000] {
            let mut dictation = dictation(written, 15_000);
            dictate(&mut dictation, written, chars_at_once);
            dictation.finish(true);
            let said = json!([dictation.sentences(), dictation.expression().emotion, dictation.expression().gesture]);
            // The gateway cuts the line anew, and must find the same.
            let again = sentences(&Utterance::of(&join(dictation.sentences()), &Names::default()).text);
            if said != expected || again != dictation.sentences() {
                wrong.push(format!("{written:?} by {chars_at_once}: {said}, then {again:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_sentence_is_given_as_soon_as_the_next_has_a_letter() {
    let mut dictation = dictation("", 15_000);
    let counts = ["Hello", ".", " ", "It", " is", "。", "元"].map(|piece| {
        dictation.push(piece);
        dictation.sentences().len()
    });
    assert_eq!(counts, [0, 0, 0, 1, 1, 1, 2]);
}

#[test]
fn a_wary_one_gives_nothing_that_may_be_reasoning() {
    let mut wary = dictation("", 3_000).wary();
    dictate(&mut wary, &"They greet me. ".repeat(20), 4);
    assert_eq!((wary.sentences().len(), wary.ending()), (0, None));
    wary.push("</think>Hello. And");
    assert_eq!((wary.sentences(), wary.reasoning()), (&["Hello.".to_owned()][..], Reasoning::Unmarked));
}

#[test]
fn a_long_answer_ends_with_a_sentence_and_a_broken_one_loses_only_its_stump() {
    let said = |written: &str, most_ms, is_whole| {
        let mut dictation = dictation("", most_ms);
        dictate(&mut dictation, written, 2);
        dictation.finish(is_whole);
        (join(dictation.sentences()), dictation.ending().unwrap())
    };
    assert_eq!(
        said("It is free. Come in. We have tea and cake.", 2_500, true),
        ("It is free. Come in.".into(), Ending::TooLong)
    );
    assert_eq!(said("It is free. Come i", 9_000, false), ("It is free.".into(), Ending::BrokenOff));
    let (endless, ending) = said(&"word ".repeat(200), 5_000, true);
    assert!(ending == Ending::TooLong && endless.ends_with("word") && speech_time(&endless) <= 10_100, "{endless}");
}

#[test]
fn a_short_english_sentence_keeps_its_japanese_voice() {
    assert_eq!(sentences_for_one_voice("OK! わかった。行こう。Go!"), ["OK! わかった。", "行こう。 Go!"]);
}

#[test]
fn addresses_and_ids_are_not_said() {
    let cases = [
        ("これ見てhttps://example.org/a?b=1どう思う？", "これ見てリンクどう思う？"),
        ("See www.example.org or example.org/x.", "See a link or a link."),
        ("https://example.org/", ""),
        ("@_stackchan_tokyo_a:example.orgさん、@bob:localhost:8448, hi", "みどりさん、bob, hi"),
        ("Join #talk:example.org or !abcdef:example.org", "Join talk or "),
        ("about $Rqnc-F-dvnEYJTyHq_iKxU2bZ1CI92-kuZq3a5lr5Zg then", "about  then"),
    ];
    let name_of = |user: &str| (user == "@_stackchan_tokyo_a:example.org").then(|| "みどり".to_owned());
    for (written, said) in cases {
        assert_eq!(without_addresses(&Utterance::of(written, &Names::default()).text, &name_of), said);
    }
}

#[test]
fn ordinary_text_is_left_as_it_is() {
    for text in ["a_b_c <3", "It costs $5: cheap!", "Node.js at 10:30", "#1:first", "…", "a\nb", "-5 degrees"] {
        assert_eq!(without_addresses(&Utterance::of(text, &Names::default()).text, &|_| None), text);
    }
}

#[test]
fn fuzz_answers() {
    let seeds = [
        "<think>a</think>[Happy] みどり：「はい（笑）。」 *nods* It is 3.5 km! 😊\n1. `a`\n\n|a|\n|-|\nAo: no",
        r#"{"text": "It is $\\frac{1}{\\sqrt{2}}$."} Or $\boxed{2 \times 3}$."#,
    ];
    crate::fuzz::with_text(&seeds, |written| {
        let mut dictation = dictation(written, 5_000);
        dictate(&mut dictation, written, 40);
        dictation.finish(true);
        assert!(dictation.sentences().iter().all(|said| !said.is_empty() && !said.contains(char::is_control)));
        !Readings::default().apply(&join(dictation.sentences())).is_empty()
    });
}
