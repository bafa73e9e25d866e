//! Running the built binary.

use std::{path::Path, process::Command};

pub(crate) struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub(crate) fn boardbench(folder: impl AsRef<Path>, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardbench"));
    let output =
        command.current_dir(&folder).env_remove("CLICOLOR_FORCE").args(args).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), out, err }
}
