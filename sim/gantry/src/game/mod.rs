//! A scenario's `[game]`: who starts, the rule, the size, and a file to replay.

mod replay;

use std::fmt;

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, keys, of};
use boardbench_games::gomoku::{Board, Rule, Stone};
use boardbench_units::within;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::replay::{Replay, Stop};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Player {
    #[default]
    Robot,
    Human,
}

/// The `rule` of a run in which no game is played.
const NO_RULE: &str = "none";

#[derive(Debug, Clone, Serialize)]
pub(crate) struct GameSettings {
    pub first: Player,
    pub rule: Rule,
    /// Whether a game is played. If not, there is no human, and the game's violations do not apply.
    #[serde(skip)]
    pub is_played: bool,
    /// The size of the board, if the scenario or the replayed file states it.
    #[serde(skip)]
    pub size: Option<u8>,
    #[serde(flatten)]
    pub replay: Option<Replay>,
}

impl GameSettings {
    pub(crate) const KEYS: Keys = keys! {
        /// Who makes the first move, and so is Black.
        first = of::<Player>(),
        /// What wins, and what Black may not play. A replayed file sets the default. With `none`
        /// there is no game and no human.
        rule = Form::Either(vec![of::<Rule>(), Form::names([NO_RULE])]),
        /// Another name for `hardware.board.size`; the later layer wins. A replayed file sets the
        /// default.
        size = of::<u8>(),
        /// A .psq, .rec or SGF file to play again. It gives both sides their moves.
        replay = Form::path(),
        /// Which game of that file, from 1.
        replay_game = of::<u32>() => Replay::DEFAULT_GAME,
    };

    pub(crate) fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        refuse_two_offers(root)?;
        let table = root.section("game");
        table.only(&Self::KEYS.names())?;
        let is_played =
            table.get("rule").is_none_or(|rule| rule.one_of("rule", &[NO_RULE]).is_err());
        let rule = if is_played {
            table.read_key("rule")?
        } else {
            table.refuse(&["replay"], "with `rule = \"none\"` no game is played")?;
            None
        };
        let size = read_size(root)?;
        let replay = Replay::read(root, rule, size, files)?;
        Ok(Self {
            first: table.read_key("first")?.unwrap_or_default(),
            rule: replay.as_ref().map(Replay::rule).or(rule).unwrap_or_default(),
            is_played,
            size: replay.as_ref().map(Replay::size).or(size),
            replay,
        })
    }

    /// Returns the `[game]` table as a scenario would write it.
    pub(crate) fn table(&self) -> serde_json::Value {
        let mut table = serde_json::json!(self);
        if !self.is_played {
            table["rule"] = NO_RULE.into();
        }
        table
    }

    pub(crate) fn human_side(&self) -> Stone {
        if self.first == Player::Human { Stone::Black } else { Stone::White }
    }
}

/// `game.size` and `hardware.board.size` are one setting.
fn read_size(root: &Node) -> Result<Option<u8>, ScenarioError> {
    let read = |table: &Node| {
        let size = table.get("size").map(Node::read::<u8>).transpose()?;
        let limits = Board::MIN_SIZE.into()..=Board::MAX_SIZE.into();
        size.map(|size| within("size", size, limits).map(|()| size))
            .transpose()
            .map_err(|error| table.blame(error))
    };
    let game = root.section("game");
    match (read(&game)?, read(&root.section("hardware").section("board"))?) {
        (Some(own), Some(other)) if own != other => Err(game.section("size").error(format!(
            "this is {own}, but `hardware.board.size` is {other}; they are one setting, so give one"
        ))),
        (own, other) => Ok(own.or(other)),
    }
}

fn refuse_two_offers(root: &Node) -> Result<(), ScenarioError> {
    const WHY: &str = "the opening with two offered fifth moves is for `boardbench match` only: one offer is taken back, and a gantry cannot lift a ball";
    let mentions_offers = |text: &str| {
        let text = text.to_lowercase();
        let mut words = text.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| ["offer", "offers", "rif"].contains(&word))
    };
    let (game, set) = (root.section("game"), root.section("firmware").section("set"));
    let keys = game.entries()?.iter().filter(|(key, _)| mentions_offers(key)).map(|(_, node)| node);
    let values = [game.get("opening"), game.get("rule"), set.get("opening")].into_iter().flatten();
    let mut asked = keys
        .chain(values.filter(|node| node.read().is_ok_and(|text: String| mentions_offers(&text))));
    match (asked.next(), game.get("opening")) {
        (Some(node), _) => Err(node.error(WHY)),
        (None, Some(node)) => Err(node.error(format!(
            "first moves are set by `firmware.set.opening` and `human.moves`; {WHY}"
        ))),
        (None, None) => Ok(()),
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
