//! What a page of the manual tells its reader to save, type or follow.

use std::{fs, path::PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use super::ROOT;

#[derive(Default)]
pub(crate) struct Page {
    pub path: PathBuf,
    pub text: String,
    /// These are in the page's order.
    pub steps: Vec<Step>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Step {
    /// A `toml` block, with the name that its `title` gives it.
    Scenario { name: Option<String>, text: String },
    /// A line of an `sh` block, or a command within the text.
    Command { line: String, is_for_figures: bool },
    /// A block of Python or NXC. One with a `title` is saved under that name, for a scenario to run.
    Program { name: Option<String>, text: String },
    /// A `text output` block, which quotes what the commands before it have printed.
    Output { text: String },
}

impl Step {
    pub(crate) fn text(&self) -> &str {
        let (Self::Scenario { text, .. }
        | Self::Command { line: text, .. }
        | Self::Program { text, .. }
        | Self::Output { text }) = self;
        text
    }
}

impl Page {
    pub(crate) fn all() -> Vec<Self> {
        let docs = WalkDir::new(format!("{ROOT}/docs")).sort_by_file_name().into_iter();
        let docs = docs.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
        let paths = docs.chain([format!("{ROOT}/README.md").into()]);
        paths.map(Self::read).collect()
    }

    pub(crate) fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let mut page = Self { path, text: text.clone(), ..Self::default() };
        let (mut info, mut inside) = (String::new(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) => {
                    (info, inside) = (fence.to_string(), String::new());
                }
                Event::Start(Tag::Heading { .. }) => inside.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Text(text) => inside += &text,
                Event::Code(code) => {
                    inside += &code;
                    if code.starts_with("boardbench ") || code.starts_with("cargo ") {
                        page.steps
                            .push(Step::Command { line: in_full(&code), is_for_figures: false });
                    }
                }
                Event::End(TagEnd::CodeBlock) => page.add_block(&info, &inside),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&inside)),
                _ => {}
            }
        }
        page
    }

    pub(crate) fn is_tutorial(&self) -> bool {
        self.path.parent().is_some_and(|folder| folder.ends_with("docs/tutorials"))
    }

    fn add_block(&mut self, info: &str, text: &str) {
        match info.split_once(' ').unwrap_or((info, "")) {
            ("toml", title) => self.steps.push(Step::Scenario {
                name: title.split('"').nth(1).map(str::to_owned),
                text: text.to_owned(),
            }),
            ("sh", mark) => self.steps.extend(text.replace("\\\n", " ").lines().map(|line| {
                Step::Command { line: line.to_owned(), is_for_figures: mark == "figures" }
            })),
            ("python" | "c", title) => self.steps.push(Step::Program {
                name: title.split('"').nth(1).map(str::to_owned),
                text: text.to_owned(),
            }),
            // The doc tests of tests/rust-page run the Rust.
            ("rust", _) => assert!(self.path.ends_with("rust.md")),
            ("text", "output") => self.steps.push(Step::Output { text: text.to_owned() }),
            ("text", _) => {}
            _ => panic!("{:?} has a block of `{info}`, which no test runs", self.path),
        }
    }
}

/// A command within the text may have placeholders, or be a mere name.
fn in_full(code: &str) -> String {
    let words: Vec<_> = code
        .split(' ')
        .filter(|word| !word.starts_with('['))
        .map(|word| match word {
            "SCENARIO" => "mine.toml",
            "DIR" => "runs",
            "NAME" => "search",
            word => word,
        })
        .collect();
    let is_name = words[0] == "boardbench" && words.len() == 2;
    words.join(" ") + if is_name { " --help" } else { "" }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
