//! Changes to `config.toml` that keep the owner's comments and layout.

use anyhow::{Context, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use crate::{text_file, words::words};

pub(crate) struct Draft {
    document: DocumentMut,
    original: String,
}

impl Draft {
    /// The text must have been read as a configuration, which names its mistakes.
    pub(crate) fn of(text: &str) -> Result<Self> {
        let start = if text.trim().is_empty() {
            format!("# {}\n", words!("setup-config-heading"))
        } else {
            text_file::tidy(text)
        };
        Ok(Self { document: start.parse()?, original: text.to_owned() })
    }

    /// `None` takes the key out.
    pub(crate) fn set(&mut self, section: &str, key: &str, value: Option<impl Into<Value>>) -> Result<()> {
        if !self.document.contains_key(section) {
            self.append(&format!("[{section}]"))?;
        }
        let table = self.document[section].as_table_like_mut().with_context(|| section.to_owned())?;
        put(table, key, value);
        Ok(())
    }

    pub(crate) fn text_at(&self, section: &str, key: &str) -> Option<&str> {
        self.document.get(section)?.get(key)?.as_str()
    }

    pub(crate) fn remove_section(&mut self, section: &str) {
        self.document.remove(section);
    }

    /// The entry of this name in a list such as `[[ghost]]`, made if need be, and now the first.
    pub(crate) fn put_first(&mut self, list: &str, name: &str) -> Result<&mut Table> {
        if self.list(list).is_none_or(|entries| place_of(entries, name).is_none()) {
            self.append(&format!("[[{list}]]\nname = {}", Value::from(name)))?;
        }
        let entries = self.list(list).with_context(|| list.to_owned())?;
        let place = place_of(entries, name).with_context(|| name.to_owned())?;
        let mut tables: Vec<_> = std::mem::take(entries).into_iter().collect();
        // The file is written in the order of these numbers.
        let positions: Vec<_> = tables.iter().map(Table::position).collect();
        tables[..=place].rotate_right(1);
        for (mut table, position) in tables.into_iter().zip(positions) {
            move_to(&mut table, position);
            entries.push(table);
        }
        entries.get_mut(0).with_context(|| name.to_owned())
    }

    pub(crate) fn remove_entry(&mut self, list: &str, name: &str) {
        if let Some(entries) = self.list(list) {
            entries.retain(|entry| entry.get("name").and_then(Item::as_str) != Some(name));
        }
    }

    /// A comment that stood above something which is gone moves to the end.
    pub(crate) fn into_text(self) -> String {
        let mut text = self.document.to_string();
        for comment in text_file::tidy(&self.original).lines().map(str::trim).filter(|line| line.starts_with('#')) {
            if !text.lines().any(|line| line.trim() == comment) {
                text = format!("{}\n{comment}\n", text.trim_end());
            }
        }
        if self.original.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
    }

    /// As text, so that the comments at the file's end stay with the section that they follow.
    fn append(&mut self, lines: &str) -> Result<()> {
        self.document = format!("{}\n\n{lines}\n", self.document.to_string().trim_end()).parse()?;
        Ok(())
    }

    /// One that was written on a single line is spread out.
    fn list(&mut self, list: &str) -> Option<&mut ArrayOfTables> {
        if self.document.get(list)?.is_array() {
            let entries = self.document.remove(list)?.into_array_of_tables().unwrap_or_default();
            self.document.insert(list, Item::ArrayOfTables(entries));
        }
        self.document.get_mut(list)?.as_array_of_tables_mut()
    }
}

/// A comment after the old value stays.
pub(crate) fn put(table: &mut dyn TableLike, key: &str, value: Option<impl Into<Value>>) {
    let Some(mut value) = value.map(Into::into) else { return drop(table.remove(key)) };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

fn place_of(entries: &ArrayOfTables, name: &str) -> Option<usize> {
    entries.iter().position(|entry| entry.get("name").and_then(Item::as_str) == Some(name))
}

fn move_to(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    table.iter_mut().filter_map(|(_, item)| item.as_table_mut()).for_each(|inner| move_to(inner, position));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
        let mut draft = Draft::of(text).unwrap();
        edit(&mut draft);
        draft.into_text()
    }

    #[test]
    fn a_value_changes_and_every_comment_and_line_end_stays() {
        let text = "# mine\r\n[gateway]\r\n# why\r\nvenue = 'a'  # short\r\n# mdns = true\r\n";
        let changed = edited(text, |draft| {
            draft.set("gateway", "venue", Some("b")).unwrap();
            draft.set("https", "on", Some(true)).unwrap();
        });
        assert_eq!(changed, format!("{}\r\n[https]\r\non = true\r\n", text.replace("'a'", "\"b\"")));
    }

    #[test]
    fn an_entry_goes_first_with_its_comment_and_its_inner_table() {
        let a = "\n# cheap\n[[ghost]]\nname = 'a'\n[ghost.options]\nseed = 1\n";
        let b = "\n# clever\n[[ghost]]\nname = 'b'\n[ghost.options]\nseed = 2\n";
        let changed = edited(&format!("{a}{b}"), |draft| assert!(draft.put_first("ghost", "b").is_ok()));
        assert_eq!(changed, format!("{b}{a}"));
    }

    #[test]
    fn the_comments_of_what_is_removed_are_kept() {
        let changed =
            edited("[log]\n# level = 'info'\n\n[[ghost]]\nname = 'a'\n", |draft| draft.remove_entry("ghost", "a"));
        assert_eq!(changed, "[log]\n# level = 'info'\n");
    }

    #[test]
    fn a_list_on_one_line_and_dotted_keys_can_be_added_to_and_a_name_stays_text() {
        for start in ["ghost = [{name = 'a'}]\ngateway.venue = 'x'", "ghost = []\ngateway = {venue = 'x'}"] {
            let name = "b\"\n[mcp]";
            let changed = edited(start, |draft| {
                draft.put_first("ghost", name).unwrap();
                draft.set("gateway", "retention", Some("1day")).unwrap();
            });
            let read: DocumentMut = changed.parse().unwrap();
            assert_eq!(read["ghost"][0]["name"].as_str(), Some(name), "{changed}");
            assert_eq!(read["gateway"]["retention"].as_str(), Some("1day"));
            assert!(!read.contains_key("mcp") && changed.contains("'a'") == start.contains("'a'"));
        }
    }
}
