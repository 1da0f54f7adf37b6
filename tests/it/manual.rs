//! The manual and the public surface must match the product.

use std::{collections::BTreeSet, fmt::Write, fs, path::Path};

use serde_json::Value;
use stackchan_protocol::{DeviceFrame, GatewayFrame};

use crate::rig::run;

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap().replace("\r\n", "\n")
}

/// `UPDATE_SNAPSHOTS=1` rewrites the file in place of comparing.
fn assert_snapshot(file: &str, actual: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(file), actual).unwrap();
    }
    assert!(read(file) == actual, "{file} is out of date; if the change is meant, run with UPDATE_SNAPSHOTS=1");
}

fn schema() -> Value {
    serde_json::from_str(&read("docs/protocol.schema.json")).unwrap()
}

/// Every string that a definition of the schema allows for a tag or an enum.
fn names_in(definition: &Value) -> BTreeSet<String> {
    let variants = definition["oneOf"].as_array().cloned().unwrap_or_else(|| vec![definition.clone()]);
    let names = variants.iter().flat_map(|variant| {
        let listed = variant["enum"].as_array().into_iter().flatten();
        listed.chain([&variant["const"], &variant["properties"]["type"]["const"]])
    });
    names.filter_map(Value::as_str).map(str::to_owned).collect()
}

#[tokio::test]
async fn the_published_schema_is_the_generated_one() {
    assert_snapshot("docs/protocol.schema.json", &run(&["schema"]).await.ok());
}

#[tokio::test]
async fn the_commands_and_flags_are_as_published() {
    let mut help = String::new();
    let mut unvisited = vec![Vec::<String>::new()];
    while let Some(command) = unvisited.pop() {
        let args: Vec<_> = command.iter().map(String::as_str).chain(["--help"]).collect();
        let text = run(&args).await.ok().replace(".exe", "");
        let listed = text.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names: Vec<_> =
            listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
        unvisited.extend(names.iter().rev().map(|name| [&command[..], &[name.to_string()]].concat()));
        writeln!(help, "$ stackchan-bridge {}\n{text}", args.join(" ")).unwrap();
    }
    assert_snapshot("tests/it/help.txt", &help);
}

#[test]
fn the_example_frames_are_valid_and_cover_every_type() {
    let page = read("docs/protocol.md");
    let schema = schema();
    for (arrow, direction) in [("→ ", "DeviceFrame"), ("← ", "GatewayFrame")] {
        let validator = serde_json::json!({"$ref": format!("#/$defs/{direction}"), "$defs": schema["$defs"]});
        let validator = jsonschema::validator_for(&validator).unwrap();
        let mut types = BTreeSet::new();
        for (start, _) in page.match_indices(&format!("\n{arrow}")) {
            let rest = &page[start + 1 + arrow.len()..];
            let frame: Value = serde_json::Deserializer::from_str(rest).into_iter().next().unwrap().unwrap();
            validator.validate(&frame).unwrap_or_else(|why| panic!("{frame}: {why}"));
            match direction {
                "DeviceFrame" => drop(DeviceFrame::parse(&frame.to_string()).unwrap()),
                _ => drop(serde_json::from_value::<GatewayFrame>(frame.clone()).unwrap()),
            }
            types.insert(frame["type"].as_str().unwrap().to_owned());
        }
        assert_eq!(types, names_in(&schema["$defs"][direction]));
    }
}

#[test]
fn the_protocol_s_page_lists_every_code_and_says_which_errors_close_the_socket() {
    let page = read("docs/protocol.md");
    let schema = schema();
    for name in ["CancelReason", "Act", "Phase", "RequestMove", "Steer", "MessageKind"]
        .iter()
        .flat_map(|definition| names_in(&schema["$defs"][definition]))
    {
        assert!(page.contains(&format!("`{name}`")), "{name} is not explained");
    }
    for code in names_in(&schema["$defs"]["ErrorCode"]) {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{code}` |")));
        let closes =
            serde_json::from_value::<stackchan_protocol::ErrorCode>(code.clone().into()).unwrap().closes_socket();
        assert_eq!(row.unwrap_or_else(|| panic!("{code} has no row")).contains("| yes |"), closes, "{code}");
    }
}
