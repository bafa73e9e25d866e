//! Recordings as files.

use boardbench_harness::recording::{Recording, RecordingError};

use crate::{at, record};

fn stored(name: &str) -> Recording {
    Recording::open(format!("{}/tests/recording/{name}.bbrec", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// These files were written by the first release. They are never to be made anew.
#[test]
fn format_1_still_opens_whole() {
    let (gantry, console) = (stored("format-1-gantry"), stored("format-1-console"));
    let frame = gantry.gantry().unwrap().frame(at(9.0));
    let program = gantry.gantry().unwrap().program(at(9.0)).unwrap();
    let light = console.console().unwrap().frame(at(2.0));
    let lit = String::from_iter(light.seen.map(|[red, green]| {
        ['.', 'R', 'G', 'O'][usize::from(red > 0.02) + 2 * usize::from(green > 0.02)]
    }));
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
    let bytes = record("rig = 'console'\nstep = [{ wait = '100 ms' }]").1.to_bytes();
    let error = |bytes: &[u8]| Recording::from_bytes(bytes).err().unwrap();
    for length in 0..bytes.len() {
        assert!(matches!(error(&bytes[..length]), RecordingError::CutOff(at) if at == length));
        let mut changed = bytes.clone();
        changed[length] ^= 0x80;
        assert!(Recording::from_bytes(&changed).is_err(), "{length}");
    }
    assert!(matches!(error(&[&bytes[..], b"\n"].concat()), RecordingError::Damaged));
    assert!(matches!(error(b"GIF89a"), RecordingError::Foreign));
    let newer = [&bytes[..21], &[2], &bytes[22..]].concat();
    assert!(error(&newer).to_string().contains("has format 2"));
}
