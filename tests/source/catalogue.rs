//! The two languages of the catalogue agree with each other, and with the code that uses them.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use crate::{
    assert_none,
    calls::{self, Call},
    messages::Messages,
    repository::{example, read},
};

const ON_A_PAGE: &str = "-on-a-page";

fn language(tag: &str) -> Messages {
    Messages::parse(&read(&format!("protocol/locales/{tag}/"), ".ftl"))
}

fn all_calls() -> Vec<Call> {
    let mut all = calls::in_rust(&read("", ".rs"));
    all.extend(calls::in_pages(&read("device-gateway/web/", ".js")));
    all.extend(calls::in_pages(&read("companion/web/", ".js")));
    all
}

fn broken_references(messages: &Messages) -> Vec<String> {
    let mut faults = Vec::new();
    for (id, message) in &messages.by_id {
        for missing in message.references.iter().filter(|other| !messages.by_id.contains_key(*other)) {
            faults.push(format!("{}: {id} refers to {missing}, which does not exist", message.path));
        }
    }
    faults
}

fn differences(english: &Messages, japanese: &Messages) -> Vec<String> {
    let lone_files = english.file_names.symmetric_difference(&japanese.file_names);
    let mut faults = Vec::from_iter(lone_files.map(|name| format!("{name} is in one language only")));
    for (one, other) in [(english, japanese), (japanese, english)] {
        for (id, message) in &one.by_id {
            if other.by_id.get(id).is_none_or(|twin| twin.file_name() != message.file_name()) {
                faults.push(format!("{}: {id} is not in the other language's file", message.path));
            }
        }
    }
    for (id, message) in &japanese.by_id {
        let here = japanese.variables(id);
        let in_english = english.variables(id);
        if english.by_id.contains_key(id) && here != in_english {
            faults.push(format!("{}: {id} has {here:?}, but in English {in_english:?}", message.path));
        }
    }
    faults
}

/// Code such as `!sc` or `topics[]`, initials such as `ID` and names are the same in every language.
fn has_words(text: &str) -> bool {
    const NAMES_THAT_LOOK_LIKE_WORDS: [&str; 2] = ["Matrix", "Moddable"];
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[(“]?[A-Za-z][a-z'-]+[.,:;!?…)”]*$").unwrap());
    text.split_whitespace().any(|token| WORD.is_match(token) && !NAMES_THAT_LOOK_LIKE_WORDS.contains(&token))
}

fn untranslated(english: &Messages, japanese: &Messages) -> Vec<String> {
    let japanese_script = Regex::new(r"[\p{Hiragana}\p{Katakana}\p{Han}]").unwrap();
    let mut faults = Vec::new();
    for (id, message) in &japanese.by_id {
        let Some(original) = english.by_id.get(id) else { continue };
        // The button that changes the language names the other one in its own script.
        let names_the_other_language = id.ends_with("-other-language") && message.text != original.text;
        if has_words(&message.text) && !japanese_script.is_match(&message.text) && !names_the_other_language {
            faults.push(format!("{}: {id} is not in Japanese: {}", message.path, message.text));
        }
    }
    faults
}

fn wrong_calls(messages: &Messages, calls: &[Call]) -> Vec<String> {
    let mut faults = Vec::new();
    for Call { path, id, arguments, only_from } in calls {
        let Some(message) = messages.by_id.get(id) else {
            faults.push(format!("{path}: {id} does not exist"));
            continue;
        };
        if only_from.as_ref().is_some_and(|file| file != message.file_name()) {
            faults.push(format!("{path}: {id} is in {}, which this page is not served", message.path));
        }
        let variables = messages.variables(id);
        if let Some(arguments) = arguments
            && *arguments != variables
        {
            faults.push(format!("{path}: {id} is given {arguments:?}, but has {variables:?} in {}", message.path));
        }
    }
    faults
}

fn unused(messages: &Messages, calls: &[Call]) -> Vec<String> {
    // Only these ids are computed. A unit test in src/cli.rs matches each with a command or an argument.
    let help =
        messages.by_id.iter().filter(|(id, message)| id.starts_with("help-") && message.file_name() == "help.ftl");
    let asked_for = calls.iter().map(|call| &call.id).chain(help.map(|(id, _)| id));
    let used = BTreeSet::from_iter(asked_for.flat_map(|id| messages.reached_from(id)));
    let unused = messages.by_id.iter().filter(|(id, _)| !used.contains(id.trim_end_matches(ON_A_PAGE)));
    unused.map(|(id, message)| format!("{}: nothing uses {id}", message.path)).collect()
}

#[test]
fn every_file_parses_and_no_id_stands_twice() {
    assert_none(&[language("en").faults, language("ja").faults].concat());
}

#[test]
fn every_message_that_another_refers_to_exists() {
    assert_none(&[broken_references(&language("en")), broken_references(&language("ja"))].concat());
}

#[test]
fn both_languages_have_the_same_files_ids_and_variables() {
    assert_none(&differences(&language("en"), &language("ja")));
}

#[test]
fn the_japanese_is_japanese() {
    assert_none(&untranslated(&language("en"), &language("ja")));
}

#[test]
fn every_call_names_a_message_and_its_variables() {
    assert_none(&wrong_calls(&language("en"), &all_calls()));
}

#[test]
fn every_message_is_used() {
    assert_none(&unused(&language("en"), &all_calls()));
}

#[test]
fn a_refusal_that_names_a_command_has_a_twin_for_the_pages_that_names_none() {
    let for_agents_alone = ["awaits-yes", "seat-not-joined", "device-has-name", "most-tokens"];
    let messages = language("en");
    let mut faults = Vec::new();
    for (id, message) in &messages.by_id {
        let Some(cause) = id.strip_prefix("refusal-").or(id.strip_prefix("trial-")) else { continue };
        let has_a_twin = messages.by_id.contains_key(&format!("{id}{ON_A_PAGE}"));
        if message.text.contains('`') && !has_a_twin && !for_agents_alone.contains(&cause) {
            faults.push(format!("{}: {id} names a command", message.path));
        }
    }
    assert_none(&faults);
}

mod examples {
    use super::*;

    fn messages(source: &str) -> Messages {
        Messages::parse(&example(&[("a.ftl", source)]))
    }

    #[test]
    fn junk_and_a_repeated_id_are_found() {
        let faults = messages("one = 1\none = 2\noops").faults;
        assert_eq!(faults, ["a.ftl: one is already in a.ftl", "a.ftl: junk: oops"]);
    }

    #[test]
    fn a_broken_reference_is_found() {
        assert_eq!(broken_references(&messages("one = { two }")), ["a.ftl: one refers to two, which does not exist"]);
    }

    #[test]
    fn a_lone_file_a_lone_id_and_another_variable_are_found() {
        let japanese = Messages::parse(&example(&[("a.ftl", "one = { $b }"), ("b.ftl", "")]));
        let expected = [
            "b.ftl is in one language only",
            "a.ftl: two is not in the other language's file",
            r#"a.ftl: one has {"b"}, but in English {"a"}"#,
        ];
        assert_eq!(differences(&messages("one = { $a }\ntwo = 2"), &japanese), expected);
    }

    #[test]
    fn english_among_the_japanese_is_found() {
        let english = messages("stop = Stop\ngo = Go\npair = { $a }: { $b }");
        let japanese = messages("stop = Stop\ngo = 進む\npair = { $a }: { $b }");
        assert_eq!(untranslated(&english, &japanese), ["a.ftl: stop is not in Japanese: Stop"]);
    }

    #[test]
    fn wrong_calls_in_rust_are_found() {
        let source = r#"fn f() { println!("{}", words!("hi", who = text!("gone"))); text!("hi", name); }"#;
        let calls = calls::in_rust(&example(&[("a.rs", source)]));
        let expected = [r#"a.rs: hi is given {"who"}, but has {"name"} in a.ftl"#, "a.rs: gone does not exist"];
        assert_eq!(wrong_calls(&messages("hi = { $name }"), &calls), expected);
    }

    #[test]
    fn wrong_calls_in_a_page_are_found() {
        let catalogue = Messages::parse(&example(&[("page-a.ftl", "hi = { $name }"), ("b.ftl", "other = x")]));
        let source = r#"t("hi", { name: f(a, "}"), }); t("hi"); t("other");"#;
        let expected = [
            r#"web/a/x.js: hi is given {}, but has {"name"} in page-a.ftl"#,
            "web/a/x.js: other is in b.ftl, which this page is not served",
        ];
        assert_eq!(wrong_calls(&catalogue, &calls::in_pages(&example(&[("web/a/x.js", source)]))), expected);
    }

    #[test]
    fn an_unused_message_is_found() {
        let calls = calls::in_rust(&example(&[("a.rs", r#"text!("one"); // text!("three")"#)]));
        assert_eq!(unused(&messages("one = { two }\ntwo = 2\nthree = 3"), &calls), ["a.ftl: nothing uses three"]);
    }
}
