//! Reading a compiled program, and checking that the firmware can run it.

use std::path::{Path, PathBuf};

use boardbench_config::{Files, ReadError};

const SIGNATURE: &[u8] = b"MindstormsNXT\0";
const HEADER_BYTES: usize = 38;
/// Where the header has the number of variables, the bytes of their initial values, the number of
/// clumps, and the words of code. The code is the end of the file.
const SIZES: [usize; 4] = [16, 22, 34, 36];
pub(super) const FILE_BYTES_MAX: u64 = 1 << 20;
/// The longest name that a file on the brick has before its extension.
const STEM_LENGTH_MAX: usize = 15;

/// The standard firmware has no opcode and no system call from these numbers on.
const OPCODES: u16 = 0x38;
const SYSTEM_CALLS: u16 = 48;
const SYSTEM_CALL: u16 = 0x28;
/// An instruction's first word has its size in bytes in the top four bits. With this size, the true
/// one follows.
const VARIABLE_SIZE: u16 = 0xe;
/// A short instruction has an argument in place of its opcode.
const SHORT: u16 = 0x0800;

#[derive(Debug, thiserror::Error)]
pub(super) enum RxeError {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, ReadError),
    #[error("{0} is not a program for LEGO's firmware, or it is damaged or cut short")]
    NoProgram(PathBuf),
    #[error("{0} is for ROBOTC's firmware; name the program's source file instead")]
    RobotC(PathBuf),
    #[error("{0} is machine code, such as nxtOSEK's; give it as `firmware.image` instead")]
    MachineCode(PathBuf),
    #[error(
        "{} was compiled for the enhanced NBC/NXC firmware, and the image is the standard one; \
         compile it without -EF, or give the enhanced firmware in `firmware.image`",
        .0.display()
    )]
    NeedsEnhanced(PathBuf),
}

pub(super) fn read(path: &Path, files: Files, is_enhanced: bool) -> Result<Vec<u8>, RxeError> {
    let file = files.read(path, FILE_BYTES_MAX);
    let file = file.map_err(|error| RxeError::Unreadable(path.into(), error))?;
    match code(&file) {
        None if file.starts_with(b"RobotCNXT") => Err(RxeError::RobotC(path.into())),
        None if file.starts_with(b"NXTBINARY") => Err(RxeError::MachineCode(path.into())),
        None => Err(RxeError::NoProgram(path.into())),
        Some(code) if !is_enhanced && needs_enhanced(&code) => {
            Err(RxeError::NeedsEnhanced(path.into()))
        }
        Some(_) => Ok(file),
    }
}

pub(super) fn is_for_enhanced(file: &[u8]) -> bool {
    code(file).is_some_and(|code| needs_enhanced(&code))
}

/// A name that the brick's file system takes.
pub(super) fn name_on_the_brick(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let letters =
        stem.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    format!("{}.rxe", letters.take(STEM_LENGTH_MAX).collect::<String>())
}

fn code(file: &[u8]) -> Option<Vec<u16>> {
    let (header, body) = file.split_first_chunk::<HEADER_BYTES>()?;
    let [variables, values, clumps, words] =
        SIZES.map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    let rest = body.get(4 * variables + values + 4 * clumps..)?;
    let code = &rest[rest.len().checked_sub(2 * words)?..];
    let words = code.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
    header.starts_with(SIGNATURE).then(|| words.collect())
}

fn needs_enhanced(mut code: &[u16]) -> bool {
    while let [first, second, ..] = *code {
        let opcode = first & 0xff;
        if first & SHORT == 0
            && (opcode >= OPCODES || opcode == SYSTEM_CALL && second >= SYSTEM_CALLS)
        {
            return true;
        }
        let bytes = if first >> 12 == VARIABLE_SIZE { second } else { first >> 12 };
        code = code.get(usize::from(bytes / 2).max(1)..).unwrap_or_default();
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_instruction_of_the_enhanced_firmware_needs_it() {
        let (set, short_move, stop) = ([0x601c, 6, 0x64], [0x48fa, 6], [0x602a, 0xffff, 0xffff]);
        let set_output = [0xe031, 10, 0x64, 0x64, 0x64];
        let standard = [&set[..], &short_move, &set_output, &[0x6028, 47, 0], &stop].concat();
        assert!(!needs_enhanced(&standard));
        for extra in [&[0x4064, 5][..], &[0x6028, 48, 0]] {
            assert!(needs_enhanced(&[&standard, extra, &stop].concat()));
        }
    }

    #[test]
    fn a_file_that_is_cut_short_has_no_code() {
        let file = [SIGNATURE, &[0, 0, 1], &[0; 19], &[2, 0], &[9; 4], &[1, 0, 2, 0]].concat();
        assert_eq!(code(&file), Some(vec![1, 2]));
        assert!((0..file.len()).all(|length| code(&file[..length]).is_none()));
    }

    #[test]
    fn a_name_is_cut_to_what_the_brick_takes() {
        assert_eq!(name_on_the_brick("a/my gömoku robot 2.nxc".as_ref()), "my_g_moku_robot.rxe");
    }
}
