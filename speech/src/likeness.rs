//! Whether a line says again what another has said.

use std::collections::BTreeSet;

/// Shorter ones, such as "Yes.", come again in any talk.
const FEWEST_BYTES: usize = 14;

/// Whether nearly all of `line` is in `earlier`. With another number in it, it says something new.
pub fn repeats(line: &str, earlier: &str) -> bool {
    let line = letters(line);
    let earlier = letters(earlier);
    let is_long_enough = line.iter().map(|c| c.len_utf8()).sum::<usize>() >= FEWEST_BYTES;
    if !is_long_enough || !numbers(&line).is_subset(&numbers(&earlier)) {
        return false;
    }
    let own = triples(&line);
    own.intersection(&triples(&earlier)).count() * 4 >= own.len() * 3
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn triples(letters: &[char]) -> BTreeSet<&[char]> {
    letters.windows(3).collect()
}

fn numbers(letters: &[char]) -> BTreeSet<&[char]> {
    letters.split(|c| !c.is_numeric()).filter(|digits| !digits.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_repeats_another_in_spite_of_small_changes_but_not_with_a_new_fact() {
        let cases = [
            ("I really love green tea in the morning!", "Oh, I love green tea in the morning.", true),
            ("今日はいい天気だね！", "うん、今日はいい天気だね。", true),
            ("The blue kit costs 89 dollars.", "The blue kit costs 59 dollars.", false),
            ("I love green tea. Do you know how it is made?", "I love green tea.", false),
            ("Yes.", "Yes.", false),
        ];
        cases.iter().for_each(|(line, earlier, is_it)| assert_eq!(repeats(line, earlier), *is_it, "{line}"));
    }
}
