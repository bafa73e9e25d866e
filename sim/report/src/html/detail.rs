//! What a page gives up, step by step, to stay within its size.

use boardbench_core::RunResult;

/// The runs for which a page includes some detail.
#[derive(Clone, Copy)]
pub(super) enum Runs {
    All,
    Failed,
    None,
}

impl Runs {
    pub(super) fn include(self, run: &RunResult) -> bool {
        match self {
            Self::All => true,
            Self::Failed => !run.passed,
            Self::None => false,
        }
    }
}

pub(super) struct Detail {
    pub scan_paths: Runs,
    pub metrics: Runs,
    pub games: Runs,
    /// Whether each scenario has its table of metrics.
    pub has_tables: bool,
    /// The most characters in one text, and the most items in one list.
    pub chars: usize,
    pub items: usize,
    /// What is missing, in words.
    pub left_out: &'static str,
}

impl Detail {
    const FULL: Self = Self {
        scan_paths: Runs::All,
        metrics: Runs::All,
        games: Runs::All,
        has_tables: true,
        chars: 20_000,
        items: 2000,
        left_out: "",
    };
    const NO_PATHS: Self = Self {
        scan_paths: Runs::None,
        metrics: Runs::None,
        left_out: "the path of each scan, and each run's own metrics",
        ..Self::FULL
    };
    const BRIEF: Self = Self {
        games: Runs::Failed,
        has_tables: false,
        chars: 500,
        items: 40,
        left_out: "scans, metrics, the games that passed, and the ends of long texts and lists",
        ..Self::NO_PATHS
    };
    const BARE: Self = Self {
        games: Runs::None,
        chars: 120,
        items: 4,
        left_out: "metrics, games, and the ends of texts and lists",
        ..Self::BRIEF
    };

    /// From the most detail to the least.
    pub(super) const LEVELS: [Self; 6] = [
        Self::FULL,
        Self {
            scan_paths: Runs::Failed,
            left_out: "the path of each scan in the runs that passed",
            ..Self::FULL
        },
        Self::NO_PATHS,
        Self::BRIEF,
        Self::BARE,
        Self { chars: 30, items: 1, ..Self::BARE },
    ];

    pub(super) fn text(&self, text: &str) -> String {
        shortened(text, self.chars)
    }

    pub(super) fn texts(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        texts.into_iter().take(self.items).map(|text| self.text(text.as_ref())).collect()
    }
}

pub(super) fn shortened(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
