//! Finding other programs.

use std::path::PathBuf;

/// Finds a program on the PATH, if `name` is only a name.
pub fn on_path(name: &str) -> Option<PathBuf> {
    which::which_global(name).ok().filter(|_| !name.contains(['/', '\\']))
}

/// Formats a program and its arguments for a person to read. Control characters are escaped.
pub fn command_line(program: &std::path::Path, arguments: &[String]) -> String {
    let quoted = arguments.iter().map(|argument| {
        let is_plain =
            argument.chars().all(|letter| letter.is_alphanumeric() || "-_./=:".contains(letter));
        if is_plain && !argument.is_empty() {
            format!(" {argument}")
        } else {
            format!(" {argument:?}")
        }
    });
    program.display().to_string().replace(char::is_control, "?") + &quoted.collect::<String>()
}
