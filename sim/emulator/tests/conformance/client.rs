//! The host's end of the line to either brick.

use std::{cell::OnceCell, fs, process::Command};

use boardbench_emulator::{Booted, EmulatedBrick, INSTALLED_IMAGE, Image};
use boardbench_hal::nxt::{MotorPort, SensorPort};
use boardbench_nxt::{ClientController, Controller, LinkSettings, LinkedBrick, TICK, World};
use boardbench_nxt_protocol::framed;

use crate::bench::{Bench, PROGRAM};

/// Every exchange takes this long, so that the two bricks' clocks stay together.
const EXCHANGE_MS: u32 = 8;
/// Writing to the flash and long reads take longer.
const SLOW_EXCHANGE_MS: u32 = 100;

thread_local! {
    static BOOTED: OnceCell<Booted> = const { OnceCell::new() };
}

pub(crate) struct Client(Box<dyn Controller<Bench>>);

impl Client {
    pub(crate) fn of_model() -> Self {
        let linked = LinkedBrick::new(Bench::default(), LinkSettings::INSTANT, 1);
        Self::start(ClientController::new(linked))
    }

    pub(crate) fn of_firmware() -> Self {
        let start = |booted: &Booted| EmulatedBrick::new(booted, Bench::default());
        Self::start(BOOTED.with(|booted| start(booted.get_or_init(boot))))
    }

    fn start(brick: impl Controller<Bench> + 'static) -> Self {
        let mut client = Self(Box::new(brick));
        client.wait(100);
        // These overwrite what the upload has left in the firmware's two buffers.
        client.ask(&[[0x01, 0xA2, 0, 121].as_slice(), &[0; 124]].concat());
        client
    }

    pub(crate) fn wait(&mut self, ms: u32) {
        self.0.advance(self.0.now() + TICK * ms);
    }

    pub(crate) fn send(&mut self, request: &[u8]) {
        let early = self.0.talk(&framed(request).collect::<Vec<_>>());
        assert!(early.is_empty(), "a reply came late, before {request:02x?}");
    }

    /// Returns the reply, which is empty if there is none.
    pub(crate) fn ask(&mut self, request: &[u8]) -> Vec<u8> {
        self.send(request);
        self.wait(if request.first() == Some(&1) { SLOW_EXCHANGE_MS } else { EXCHANGE_MS });
        let heard = self.0.talk(&[]);
        let Some((length, reply)) = heard.split_first_chunk() else { return heard };
        assert_eq!(usize::from(u16::from_le_bytes(*length)), reply.len(), "{request:02x?}");
        reply.into()
    }

    pub(crate) fn set_touch(&mut self, is_pressed: bool) {
        self.0.world_mut().ports().set_switch(SensorPort::S1, is_pressed);
    }

    /// Where the motors really are, in degrees.
    pub(crate) fn angles(&mut self) -> [i32; 3] {
        MotorPort::ALL.map(|port| self.0.world_mut().ports().encoder(port))
    }
}

/// The model has a program of this name running from the start, so the firmware gets one too.
fn boot() -> Booted {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.nxc"), PROGRAM).unwrap();
    let mut nbc = Command::new("nbc");
    let output = nbc.current_dir(&folder).args(["-v=128", "-O=p.rxe", "p.nxc"]).output();
    assert!(output.expect("nbc is installed").status.success());
    let program = fs::read(folder.path().join("p.rxe")).unwrap();
    let image = fs::read(INSTALLED_IMAGE);
    let image = Image::new(image.expect("Debian's nxt-firmware is installed")).unwrap();
    Booted::new(&image, Some(("boardbench.rxe", &program))).unwrap()
}
