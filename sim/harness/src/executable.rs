//! Finding other programs.

use std::{env, path::PathBuf};

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").filter(|_| !name.contains(['/', '\\']))?;
    let names = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    env::split_paths(&folders)
        .flat_map(|folder| names.each_ref().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

/// A program and its arguments, as a person would read them. Control characters are escaped.
pub(crate) fn command_line(program: &std::path::Path, arguments: &[String]) -> String {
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
