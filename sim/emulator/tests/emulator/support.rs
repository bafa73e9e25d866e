//! Builds programs, and runs them on a bare brick.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use boardbench_core::EventKind;
use boardbench_emulator::{Booted, EmulatedBrick, INSTALLED_IMAGE, Image};
use boardbench_hal::Instant;
use boardbench_nxt::{BareWorld, Controller};

pub(crate) fn debian_bytes() -> Vec<u8> {
    fs::read(INSTALLED_IMAGE).expect("nxt-firmware is installed")
}

pub(crate) fn debian_image() -> Image {
    Image::new(debian_bytes()).unwrap()
}

/// Builds `robot.c` in a folder, and gives its ELF file and its image at reset.
pub(crate) fn build_robot(folder: &Path) -> (PathBuf, Booted) {
    let (elf, raw) = (folder.join("robot.elf"), folder.join("robot.bin"));
    let mut gcc = Command::new("arm-none-eabi-gcc");
    gcc.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robot"))
        .args(["-mcpu=arm7tdmi", "-mthumb", "-mthumb-interwork", "-O1", "-g", "-Wall", "-Werror"])
        .args(["-ffreestanding", "-nostdlib", "-T", "flash.ld", "start.s", "robot.c", "-o"]);
    assert!(gcc.arg(&elf).status().expect("gcc-arm-none-eabi is installed").success());
    let mut objcopy = Command::new("arm-none-eabi-objcopy");
    assert!(objcopy.args(["-O", "binary"]).args([&elf, &raw]).status().unwrap().success());
    (elf, Booted::new(&Image::new(fs::read(raw).unwrap()).unwrap(), None).unwrap())
}

pub(crate) fn compile_nxc(source: &str, flags: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("test.nxc"), source).unwrap();
    let mut nbc = Command::new("nbc");
    nbc.current_dir(&folder).args(["-sm-", "-O=test.rxe", "test.nxc"]).args(flags);
    let output = nbc.output().expect("nbc is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(folder.path().join("test.rxe")).unwrap()
}

/// Debian's image, about to start a program whose main task has this body.
pub(crate) fn boot_nxc(body: &str) -> Booted {
    let program = compile_nxc(&format!("task main() {{ {body} }}"), &[]);
    Booted::new(&debian_image(), Some(("test.rxe", &program))).unwrap()
}

pub(crate) fn ms(ms: u64) -> Instant {
    Instant::START + Duration::from_millis(ms)
}

pub(crate) struct Run {
    pub(crate) brick: EmulatedBrick<BareWorld>,
    pub(crate) events: Vec<EventKind>,
}

impl Run {
    pub(crate) fn new(booted: &Booted) -> Self {
        Self::of(EmulatedBrick::new(booted, BareWorld::default()))
    }

    pub(crate) fn of(brick: EmulatedBrick<BareWorld>) -> Self {
        Self { brick, events: Vec::new() }
    }

    /// Runs to this time, or to the program's end.
    pub(crate) fn until(&mut self, end_ms: u64) -> &mut Self {
        while self.brick.now() < ms(end_ms) && self.ending().is_none() {
            self.brick.advance(ms(end_ms));
            let mut log = Vec::new();
            self.brick.world_mut().log.move_into(&mut log);
            self.events.extend(log.into_iter().map(|event| event.kind));
        }
        self
    }

    /// Sends a telegram, and gives what has come back after 10 ms, without its length.
    pub(crate) fn ask(&mut self, telegram: &[u8]) -> Vec<u8> {
        self.brick.talk(&boardbench_nxt_protocol::framed(telegram).collect::<Vec<_>>());
        self.until(self.now_ms() + 10);
        self.brick.talk(&[]).into_iter().skip(2).collect()
    }

    pub(crate) fn now_ms(&self) -> u64 {
        self.brick.now().nanos() / 1_000_000
    }

    /// The angle of motor A.
    pub(crate) fn degrees(&self) -> f64 {
        self.brick.world().ports.motors[0].angle()
    }

    pub(crate) fn ending(&self) -> Option<Result<(), String>> {
        let world = self.brick.world();
        world.ending.as_ref().map(|result| result.as_ref().copied().map_err(ToString::to_string))
    }

    pub(crate) fn lines(&self) -> [String; 8] {
        self.brick.world().ports.screen().lines()
    }
}
