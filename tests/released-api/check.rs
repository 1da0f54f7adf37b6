//! Compares each crate's public items with the released ones, which are listed in the files beside this one.
//! `scripts/check-api` makes the rustdoc JSON that it reads.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;
use serde_json::Value;

const CRATES: [&str; 8] = ["adapters", "appservice", "bridge", "conversation", "gateway", "link", "protocol", "store"];
/// Traits that the compiler gives by itself, and that no stable program relies on.
const INCIDENTAL: [&str; 6] = ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

#[test]
fn every_released_item_is_still_there_unchanged() {
    let json = PathBuf::from(std::env::var_os("API_JSON").expect("run this through scripts/check-api"));
    let mut broken = Vec::new();
    for name in CRATES {
        let present = items(&json.join(format!("stackchan_{name}.json")));
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released-api/{name}.txt"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&file, present.iter().map(|item| format!("{item}\n")).collect::<String>()).unwrap();
        }
        let released = fs::read_to_string(file).unwrap();
        assert!(!released.is_empty(), "{name} has no released items");
        // No program can tell whether a struct's private fields have names.
        let is_there = |item: &&str| present.contains(*item) || present.contains(item.trim_end_matches("(_)"));
        broken.extend(released.lines().filter(|item| !is_there(item)).map(|item| format!("{name}: {item}")));
    }
    assert!(broken.is_empty(), "these released items are gone or have changed:\n{}", broken.join("\n"));
}

fn items(json: &Path) -> BTreeSet<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build().unwrap();
    let documented: Value = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    let index = &documented["index"];
    let mut lines = BTreeSet::new();
    for item in api.items() {
        let described = &index[item.id().0.to_string()];
        let parent = item.parent_id().map_or(&Value::Null, |id| &index[id.0.to_string()]);
        // The trait settles what its methods look like.
        let is_of_a_trait = parent["inner"]["impl"]["trait"].is_object() && described["inner"]["function"].is_object();
        let implemented = &described["inner"]["impl"];
        let trait_name = implemented["trait"]["path"].as_str().and_then(|path| path.rsplit("::").next());
        let is_a_promise = match trait_name {
            Some(name) => !INCIDENTAL.contains(&name) && implemented["is_negative"] != true,
            None => !implemented.is_object(),
        };
        if is_of_a_trait || !is_a_promise {
            continue;
        }
        let line = without_private_paths(&item.to_string());
        lines.insert(match all_members(described, index) {
            Some(members) => format!("{line}, with exactly: {}", members.join(", ")),
            None => line,
        });
    }
    lines
}

/// An item keeps the path that it is reached by. The types that it mentions may be defined anywhere.
fn without_private_paths(line: &str) -> String {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(#\[\S+\] )*pub [a-z ]*stackchan_\w+(::[a-z_0-9]+)*(::\w+)?($|[^:\w]|: )").unwrap()
    });
    static MODULES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bstackchan_\w+::([a-z_0-9]+::)*").unwrap());
    let (declaration, rest) = line.split_at(DECLARATION.find(line).map_or(0, |found| found.end()));
    format!("{declaration}{}", MODULES.replace_all(rest, ""))
}

/// The members of a type that a program may build, match or implement in full, so that adding one is a break.
fn all_members(item: &Value, index: &Value) -> Option<Vec<String>> {
    if item["attrs"].as_array()?.iter().any(|attribute| attribute == "non_exhaustive") {
        return None;
    }
    let inner = &item["inner"];
    let bodies =
        [&inner["struct"]["kind"]["plain"], &inner["variant"]["kind"]["struct"], &inner["enum"], &inner["trait"]];
    let body = bodies.into_iter().find(|body| body.is_object())?;
    if body["has_stripped_fields"] == true {
        return None;
    }
    let ids = ["fields", "variants", "items"].into_iter().find_map(|key| body[key].as_array())?;
    let members = ids.iter().map(|id| &index[id.to_string()]);
    let required = members.filter(|member| member["inner"]["function"]["has_body"] != true);
    let mut names: Vec<_> = required.map(|member| member["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    Some(names)
}
