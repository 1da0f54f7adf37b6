use std::io::{self, BufRead, Read};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_conversation::{Named, addressed};

use crate::{process::say, words::words};

const LINE_BYTES: u64 = 1024 * 1024;

#[derive(Deserialize)]
struct Case {
    members: Vec<Member>,
    from: Option<String>,
    text: String,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
}

/// A line that cannot be read gets an answer too, so that the answers stay in step with the input.
pub(crate) fn run() -> Result<()> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    let mut unreadable = 0;
    for number in 1.. {
        line.clear();
        if input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        ensure!((line.len() as u64) < LINE_BYTES, words!("cli-explain-long-line", number, line_bytes = LINE_BYTES));
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !json.is_empty() {
            say(serde_json::from_slice(json).map(explain).unwrap_or_else(|why| {
                unreadable += 1;
                json!({ "addressed": [], "why": format!("line {number} cannot be read: {why}"), "error": true })
            }))?;
        }
    }
    let example = r#"{"members":[{"name":"Max"}],"text":"Max, hello"}"#;
    ensure!(unreadable == 0, words!("cli-explain-unreadable", unreadable, example));
    Ok(())
}

fn explain(Case { members, from, text }: Case) -> Value {
    let named = |member: &Member| Named { names: [&member.name].into_iter().chain(&member.aliases).cloned().collect() };
    let speaker = members.iter().position(|member| Some(&member.name) == from.as_ref());
    let mut found = addressed(&members.iter().map(named).collect::<Vec<_>>(), speaker, &text);
    let mut names = Vec::new();
    for bearers in &found.names {
        let name = &members[bearers[0]].name;
        if bearers.iter().all(|bearer| members[*bearer].name == *name) {
            names.push(name);
        } else {
            found.why += "; several members bear that name, and only a conversation could tell which is meant";
        }
    }
    for (index, member) in members.iter().enumerate() {
        if found.everyone && Some(index) != speaker && !names.contains(&&member.name) {
            names.push(&member.name);
        }
    }
    json!({ "addressed": names, "why": found.why })
}
