//! The `match` command.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
    sync::mpsc::RecvTimeoutError,
    time::Duration,
};

use boardbench_arena::{Ending, Match, MatchReport, Openings, Player, parse_move_time};
use boardbench_games::gomoku::Rule;
use boardbench_report as report;
use clap::builder::TypedValueParser;

use super::{
    Status,
    engine::ENGINES,
    flags::{Jobs, named},
    interruption::Interruption,
};
use crate::{
    error::Result,
    output::{self, Destination, Kind},
    print::{self, note},
};

const EXAMPLES: &str = "\
Exit status: 0 the match was played; 1 an outside engine hung, crashed, refused or cheated;
2 some input could not be used; 130 it was interrupted, and reports the games that had finished.

Examples:
  boardbench match search classic --games 200
  boardbench match search:nodes=5000,memory=32KB renju --rule renju --opening two-offers
  boardbench match search:time=200ms ./pbrain-other --move-time 200ms --sgf games.sgf
  boardbench match 'python3 my_engine.py' greedy --size 20 --json -";

#[derive(clap::Args)]
#[command(after_help = format!("{ENGINES}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// A built-in engine, or the path or command line of a Gomocup engine. Results are from its
    /// side
    a: Player,
    /// Its opponent, likewise
    b: Player,
    /// Games to play; each two share an opening, with the colours swapped
    #[arg(long, value_name = "N", default_value = "100")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000).try_map(NonZeroU32::try_from))]
    games: NonZeroU32,
    /// Cells along each side of the board
    #[arg(long, value_name = "N", default_value_t = 15)]
    size: u8,
    /// What wins, and what Black may not play
    #[arg(long, default_value = "freestyle", ignore_case = true, value_parser = named(Rule::ALL, Rule::name))]
    rule: Rule,
    /// random (a few stones near the centre), none, two-offers (Renju's classic opening), or a file
    #[arg(long, visible_alias = "openings", value_name = "KIND|FILE", default_value = "random")]
    opening: PathBuf,
    /// Decides the openings, and the moves of engines that use chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// An outside engine's time for each move [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_move_time)]
    move_time: Option<Duration>,
    #[command(flatten)]
    jobs: Jobs,
    /// Write the games as one SGF collection; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn openings(name: &Path) -> Openings {
    let kinds = [Openings::Random, Openings::None, Openings::TwoOffers];
    let kind =
        kinds.into_iter().find(|kind| name.as_os_str().eq_ignore_ascii_case(kind.to_string()));
    kind.unwrap_or_else(|| Openings::File(name.to_owned()))
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let players = [args.a.clone(), args.b.clone()];
    let mut contest = Match::new(players, args.size, args.rule)?;
    contest.games = args.games;
    contest.seed = args.seed;
    contest.openings = openings(&args.opening);
    contest.move_time = args.move_time.unwrap_or(contest.move_time);
    if args.move_time.is_some() && !args.a.is_outside() && !args.b.is_outside() {
        let advice = "a built-in one takes a setting, as in search:time=100ms";
        note!("warning: --move-time is for outside engines; {advice}");
    }

    let inputs = [&args.opening, Path::new(args.a.name()), Path::new(args.b.name())];
    let [sgf, json] = Destination::open_all(
        [(Kind::SGF, &args.sgf), (Kind::MATCH, &args.json)],
        inputs.into_iter().filter(|path| path.is_file()),
    )?;
    let Some(results) = play(&contest, &args.jobs)? else {
        note!("interrupted before any game had finished");
        return Ok(Status::Interrupted);
    };

    // Each output is written even if another fails, since the games may have taken hours.
    let is_taken = sgf.iter().chain(&json).any(Destination::is_stdout);
    let written = [
        (!is_taken).then(|| print::to_stdout(|out| report::match_summary(out, &results))),
        sgf.map(|destination| destination.write(|out| results.write_sgf(out))),
        json.map(|destination| destination.write(|out| report::json(out, &results))),
    ];
    print::to_stderr(|out| report::match_warnings(out, &results));
    output::all_written(written)?;
    if results.interrupted {
        note!("interrupted after {} of {} games", results.games.len(), args.games);
        return Ok(Status::Interrupted);
    }
    Ok(if results.misconduct.is_empty() { Status::Success } else { Status::Failed })
}

/// Plays the match. After Ctrl-C it reports the games that had finished, if there are any.
fn play(contest: &Match, jobs: &Jobs) -> Result<Option<MatchReport>> {
    const POLL: Duration = Duration::from_millis(50);

    let bar = print::progress_bar(contest.games.get().into(), "games");
    let pool = jobs.pool()?;
    let interruption = Interruption::catch()?;
    let finished = contest.start(&pool)?;

    let mut games = Vec::new();
    while !interruption.is_requested() {
        let game = match finished.recv_timeout(POLL) {
            Ok(game) => game,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Ending::Misconduct(misconduct) = &game.ending {
            bar.set_message(format!("game {}: {misconduct}", game.number));
        }
        bar.inc(1);
        games.push(game);
    }
    games.extend(finished.try_iter());
    Ok(contest.report(games))
}
