//! What the web pages' templates share.

use minijinja::{Environment, HtmlEscape, Value};

use crate::error::Result;

const HEAD: &str = include_str!("../assets/head.html");
const STYLE: &str = include_str!("../assets/report.css");

/// A longer word may not fit on a phone, and has to be broken somewhere.
const WORD_CHARS_MAX: usize = 30;

/// Fills in the template of a page's body, which may use the filter `words`, and adds the head.
pub(crate) fn render(title: &str, body: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_filter("words", |text: String| Value::from_safe_string(words(&text)));
    environment.add_global("title", title);
    environment.add_global("style", STYLE);
    // The name's extension turns HTML escaping on.
    Ok(environment.render_named_str("page.html", &format!("{HEAD}{body}"), values)?)
}

/// Escapes a text, and lets its lines end only at spaces and after the slashes of a path. A browser
/// would also break `no-ball` and `--seed` at their hyphens.
fn words(text: &str) -> String {
    let mut markup = String::new();
    for part in text.split_inclusive([' ', '\n', '/']) {
        let word = part.trim_end();
        if word.contains('-') && word.chars().count() <= WORD_CHARS_MAX {
            markup +=
                &format!("<span class=word>{}</span>{}", HtmlEscape(word), &part[word.len()..]);
        } else {
            markup += &HtmlEscape(part).to_string();
        }
        markup += if part.ends_with('/') { "<wbr>" } else { "" };
    }
    markup
}
