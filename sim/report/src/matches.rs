//! A match, as text.

use std::io::{self, Write};

use boardbench_arena::MatchReport;

use super::terminal::WARN;

/// How many incidents are listed. The JSON and the SGF have them all.
const INCIDENTS_MAX: usize = 10;

/// Writes a match's score, and what each player's moves cost.
pub fn match_summary(out: &mut dyn Write, results: &MatchReport) -> io::Result<()> {
    let MatchReport { a, b, size, rule, opening, seed, .. } = results;
    let count = results.games.len();
    let games = if count == 1 { "game" } else { "games" };
    writeln!(out, "{} against {}", a.name, b.name)?;
    writeln!(out, "{count} {games} of {rule} on {size}x{size}, opening {opening}, seed {seed}\n")?;

    writeln!(out, "{:10}{:>6}{:>8}{:>7}", "", "wins", "losses", "draws")?;
    for (name, tally) in
        [("in all", results.tally), ("as Black", results.as_black), ("as White", results.as_white)]
    {
        writeln!(out, "{name:10}{:6}{:8}{:7}", tally.wins, tally.losses, tally.draws)?;
    }

    let [low, high] = results.score_interval.map(|end| end * 100.0);
    let score = results.score * 100.0;
    writeln!(out, "\nscore     {score:.1} % (95 % interval: {low:.1} to {high:.1} %)")?;
    match (results.elo, results.elo_interval) {
        (Some(elo), [Some(low), Some(high)]) => {
            writeln!(out, "Elo       {elo:+.0} ({low:+.0} to {high:+.0})")?;
        }
        (Some(elo), [Some(low), None]) => {
            writeln!(out, "Elo       {elo:+.0} (at least {low:+.0})")?
        }
        (Some(elo), [None, Some(high)]) => {
            writeln!(out, "Elo       {elo:+.0} (at most {high:+.0})")?
        }
        (Some(elo), [None, None]) => writeln!(out, "Elo       {elo:+.0} (no bounds)")?,
        (None, _) => {}
    }
    let endings = results.endings.iter().map(|(name, count)| format!("{count} {name}"));
    writeln!(out, "endings   {}", endings.collect::<Vec<_>>().join(", "))?;

    for player in [a, b].into_iter().filter(|player| player.moves > 0) {
        let [mean, max] = [player.wall_time, player.wall_time_max].map(|time| time * 1000.0);
        let work = player.work.map(|work| format!(", {work:.0} work")).unwrap_or_default();
        writeln!(out, "a move    {}: {mean:.2} ms (at most {max:.2}){work}", player.name)?;
    }
    if !results.repeatable {
        writeln!(out, "\nnot repeatable: a player thinks by the clock, or is an outside engine")?;
    }
    Ok(())
}

/// Writes the incidents of a match, and what makes its score doubtful.
pub fn match_warnings(out: &mut dyn Write, results: &MatchReport) -> io::Result<()> {
    for incident in results.misconduct.iter().take(INCIDENTS_MAX) {
        writeln!(out, "{WARN}game {}:{WARN:#} {}", incident.game, incident.message)?;
    }
    if let Some(more @ 1..) = results.misconduct.len().checked_sub(INCIDENTS_MAX) {
        writeln!(out, "and {more} more lost by misconduct, which --json and --sgf list")?;
    }
    for player in [&results.a, &results.b].into_iter().filter(|player| player.late_moves > 0) {
        let (name, late, moves) = (&player.name, player.late_moves, player.moves);
        writeln!(
            out,
            "{WARN}warning:{WARN:#} {name} overran its time on {late} of {moves} moves, which favours it"
        )?;
    }
    if results.repeated > 0 {
        let (repeated, count) = (results.repeated, results.games.len());
        writeln!(
            out,
            "{WARN}warning:{WARN:#} {repeated} of {count} games repeated an earlier one; \
             the interval counts each once"
        )?;
    }
    Ok(())
}
