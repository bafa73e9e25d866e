//! How fast Debian's image runs on a bare brick, and in how much memory:
//! `cargo bench -p boardbench-emulator`. It needs Linux, nxt-firmware and nbc.

use std::{error::Error, fs, process::Command, time::Duration};

use boardbench_emulator::{Booted, EmulatedBrick, INSTALLED_IMAGE, Image};
use boardbench_hal::Instant;
use boardbench_nxt::{BareWorld, Controller};

const SECONDS: u64 = 60;
const SET_UP: &str = "SetSensorTouch(S1); SetSensorColorFull(S3); int sum = 0;
    OnFwdReg(OUT_A, 75, OUT_REGMODE_SPEED); OnRev(OUT_B, 75);";
const POLL: &str = "sum += Sensor(S1) + Sensor(S3) + MotorRotationCount(OUT_A);";

fn main() -> Result<(), Box<dyn Error>> {
    let image = Image::new(fs::read(INSTALLED_IMAGE)?)?;
    let folder = tempfile::tempdir()?;
    for (load, body) in [
        ("a program that only waits", "while (true) Wait(1000);".to_owned()),
        ("two motors, colour, Wait(1)", format!("{SET_UP} while (true) {{ {POLL} Wait(1); }}")),
        ("the same, never waiting", format!("{SET_UP} while (true) {{ {POLL} }}")),
    ] {
        fs::write(folder.path().join("load.nxc"), format!("task main() {{ {body} }}"))?;
        let mut nbc = Command::new("nbc");
        assert!(
            nbc.current_dir(&folder).args(["-sm-", "-O=load.rxe", "load.nxc"]).status()?.success()
        );
        let program = fs::read(folder.path().join("load.rxe"))?;

        let start = cpu_seconds()?;
        let booted = Booted::new(&image, Some(("load.rxe", &program)))?;
        let boot = cpu_seconds()? - start;
        let mut brick = EmulatedBrick::new(&booted, BareWorld::default());
        brick.world_mut().sensors[2] = Some(5);
        let (before, end) = (brick.cycles(), Instant::START + Duration::from_secs(SECONDS));
        while brick.now() < end {
            brick.advance(end);
            assert!(brick.world().ending.is_none());
            brick.world_mut().log.move_into(&mut Vec::new());
        }
        let speed = SECONDS as f64 / (cpu_seconds()? - start - boot);
        let skipped = 100 * (brick.cycles().1 - before.1) / (brick.cycles().0 - before.0);
        println!("{load}: {speed:.1} times real time, {skipped} % skipped, booted in {boot:.2} s");
    }
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default();
    println!("peak memory: {}", peak.trim());
    Ok(())
}

/// The time that this thread has spent on a core.
fn cpu_seconds() -> Result<f64, Box<dyn Error>> {
    let fields = fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(fields.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
}
