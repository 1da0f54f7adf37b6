//! The LaTeX of everyday arithmetic, as signs that a voice reads.

const BRACKETS: [&str; 5] = ["\\(", "\\)", "\\[", "\\]", "$$"];
const SPELLINGS: [(&str, &str); 6] =
    [("^\\circ", "°"), ("^{\\circ}", "°"), ("{,}", ","), ("\\,", " "), ("\\left(", "("), ("\\right)", ")")];
const SIGNS: [(&str, &str); 12] = [
    ("times", "×"),
    ("cdot", "×"),
    ("div", "÷"),
    ("approx", "≈"),
    ("pm", "±"),
    ("pi", "π"),
    ("le", "≤"),
    ("leq", "≤"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("neq", "≠"),
    ("infty", "∞"),
];
/// These change only how their argument looks.
const STYLES: [&str; 5] = ["text", "textbf", "mathrm", "mathbf", "boxed"];
/// Formulas within formulas, beyond which they stay as they are written.
const DEEPEST: usize = 8;

pub(crate) fn without_latex(text: &str) -> String {
    let mut text = without_dollars(&BRACKETS.iter().fold(text.to_owned(), |text, bracket| text.replace(bracket, "")));
    for (written, said) in SPELLINGS {
        text = text.replace(written, said);
    }
    without_commands(&text, 0)
}

/// Two prices have dollar signs too, so only what is plainly a formula loses them.
fn without_dollars(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once('$') {
        plain.push_str(before);
        match rest.split_once('$').filter(|(inside, after)| is_a_formula(inside, after)) {
            Some((inside, after)) => {
                plain.push_str(inside);
                text = after;
            }
            None => {
                plain.push('$');
                text = rest;
            }
        }
    }
    plain + text
}

fn is_a_formula(inside: &str, after: &str) -> bool {
    let is_a_variable = inside.len() == 1 && inside.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_closed = inside.trim() == inside && !after.starts_with(|c: char| c.is_ascii_digit());
    is_closed && !inside.contains('\n') && (is_a_variable || inside.contains(['\\', '^', '=']))
}

fn without_commands(mut text: &str, depth: usize) -> String {
    if depth >= DEEPEST {
        return text.to_owned();
    }
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once('\\') {
        let (said, after) = command(rest, depth + 1).unwrap_or(("\\".to_owned(), rest));
        plain.push_str(before);
        plain.push_str(&said);
        text = after;
    }
    plain + text
}

/// How the command at the start is said, and the text after it. `None` for one that is unknown, as in a Windows path.
fn command(text: &str, depth: usize) -> Option<(String, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    if let Some((_, sign)) = SIGNS.iter().find(|(known, _)| *known == name) {
        return Some(((*sign).to_owned(), rest));
    }
    let (first, rest) = argument(rest)?;
    match name {
        "sqrt" => Some((format!("√{}", term(first, depth)), rest)),
        "frac" | "dfrac" => {
            let (second, rest) = argument(rest)?;
            Some((format!("{}/{}", term(first, depth), term(second, depth)), rest))
        }
        _ => STYLES.contains(&name).then(|| (without_commands(first, depth), rest)),
    }
}

/// What is in the braces at the start, and the text after them.
fn argument(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('{')?;
    let mut open = 1;
    let end = text.find(|c| {
        open += i32::from(c == '{') - i32::from(c == '}');
        open == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

fn term(latex: &str, depth: usize) -> String {
    let plain = without_commands(latex, depth);
    if plain.contains(['+', '-', '/', ' ']) { format!("({plain})") } else { plain }
}
