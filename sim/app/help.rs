//! The list of commands in `--help`, grouped by the job that they do. Clap has only one group.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start", &["init", "schema", "completions"]),
    ("Test your firmware, and find out why it failed", &["run", "view", "shrink", "robotc"]),
    ("Find better settings", &["sweep", "tune"]),
    ("Measure a real machine", &["identify", "fit", "capture"]),
    ("Connect to a real NXT, or to other software", &["ports", "drive", "brick", "controller"]),
    ("Work with gomoku engines and games", &["match", "engine", "analyze"]),
];

pub(crate) fn grouped(command: Command) -> Command {
    let (heading, literal) =
        (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for listed in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) =
                (listed.get_name(), listed.get_about().cloned().unwrap_or_default());
            _ = writeln!(template, "  {literal}{name:12}{literal:#} {about}");
        }
    }
    _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_listed_once_and_fits_a_terminal() {
        let mut command = grouped(crate::Cli::command());
        let names: Vec<_> =
            command.get_subcommands().map(|it| format!("  {} ", it.get_name())).collect();
        let help = command.render_help().to_string();
        for name in names {
            let lines: Vec<_> = help.lines().filter(|line| line.starts_with(&name)).collect();
            assert!(matches!(lines[..], [line] if line.len() <= 80), "{name}: {lines:?}");
        }
    }
}
