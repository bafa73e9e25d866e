//! Recordings as files.

use boardbench_console::ConsoleReplay;
use boardbench_core::{Recording, RecordingError, RigKind};
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;
use boardbench_harness::{Loader, Scenario, Suite};

fn rigs() -> &'static [RigKind] {
    Loader::new().as_ref().rigs()
}

fn at(seconds: u64) -> Instant {
    Instant::from_nanos(seconds * 1_000_000_000)
}

fn stored(name: &str) -> Recording {
    Recording::open(format!("{}/tests/recording/{name}.bbrec", env!("CARGO_MANIFEST_DIR")), rigs())
        .unwrap()
}

/// These files were written by the first release. They are never to be made anew.
#[test]
fn format_1_still_opens_whole() {
    let (gantry, console) = (stored("format-1-gantry"), stored("format-1-console"));
    let frame = GantryReplay::of(&gantry).unwrap().frame(at(9));
    let program = GantryReplay::of(&gantry).unwrap().program().unwrap().frame(at(9));
    let light = ConsoleReplay::of(&console).unwrap().frame(at(2));
    let lit: String = light
        .seen
        .into_iter()
        .map(|[red, green]| {
            ['.', 'R', 'G', 'O'][usize::from(red > 0.02) + 2 * usize::from(green > 0.02)]
        })
        .collect();
    let told = [&gantry, &console].map(|recording| {
        let (summary, events) = (recording.summary(), recording.events());
        format!(
            "{} {} {}, {} events, the last {}",
            summary.outcome,
            summary.end,
            summary.digest,
            events.len(),
            events[events.len() - 1].kind
        )
    });
    insta::assert_snapshot!(format!(
        "{}\n{:.2?} {:?} {:.1} {:.1?}\n{} {}, {} globals\n{lit}",
        told.join("\n"),
        frame.position,
        frame.touch,
        frame.vane,
        frame.balls[0],
        program.tasks[0].line,
        program.tasks[0].code,
        program.globals.len(),
    ));
}

#[test]
fn a_file_that_is_cut_changed_foreign_or_newer_is_named_as_that() {
    let (mut suite, file) = (Suite::new(), std::sync::OnceLock::new());
    suite.add(Scenario::parse("rig = 'console'\nstep = [{ wait = '100 ms' }]").unwrap());
    suite.run_recorded(|_, _, bytes| file.set(bytes).unwrap());
    let bytes = file.into_inner().unwrap();
    let error = |bytes: &[u8]| Recording::from_bytes(bytes, rigs()).err().unwrap();
    for length in 0..bytes.len() {
        assert!(matches!(error(&bytes[..length]), RecordingError::CutOff(at) if at == length));
        let mut changed = bytes.clone();
        changed[length] ^= 0x80;
        assert!(Recording::from_bytes(&changed, rigs()).is_err(), "{length}");
    }
    assert!(matches!(error(&[&bytes[..], b"\n"].concat()), RecordingError::Damaged));
    assert!(matches!(error(b"GIF89a"), RecordingError::Foreign));
    assert!(matches!(Recording::from_bytes(&bytes, &[]), Err(RecordingError::UnknownRig)));
    let newer = [&bytes[..21], &[3], &bytes[22..]].concat();
    assert!(error(&newer).to_string().contains("has format 3"));
}
