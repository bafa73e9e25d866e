//! The ways in which a program's run ends.

use std::time::Duration;

use boardbench_emulator::{Booted, EmulatedBrick};
use boardbench_hal::nxt::Button;
use boardbench_nxt::Controller;

use crate::{
    kit::Kit,
    support::{Run, boot_nxc, compile_nxc, debian_image, ms},
};

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn a_program_starts_at_once_and_ends_by_itself_or_by_the_exit_key() {
    for (press_ms, end_ms) in [(9000, 1000..1006), (300, 300..340)] {
        let mut run = Run::new(&boot_nxc("Wait(1000);"));
        run.brick.world_mut().presses.push((Button::Exit, ms(press_ms)..ms(press_ms + 150)));
        assert_eq!(run.until(5000).ending(), Some(Ok(())));
        assert!(end_ms.contains(&run.now_ms()), "{}", run.now_ms());
    }
}

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn a_file_error_or_a_power_off_is_named() {
    let compile = |body: &str| compile_nxc(&format!("task main() {{ {body} }}"), &[]);
    for (program, words) in [
        (compile("int a[2]; int i = 2; i = a[i];"), "\"File error!\" while the program runs"),
        (
            compile("int a[2]; int i = 2; Wait(9); i = a[i];"),
            "\"File error!\" while the program runs",
        ),
        (
            b"not a program at all, but long enough to have a header".into(),
            "does not start the program",
        ),
        // The size overflows 16 bits, and the firmware overwrites its own variables.
        (compile("long a[]; ArrayInit(a, 0, 20000);"), "the firmware has hung"),
        (compile("PowerDown(); Wait(9000);"), "switched off, by its program"),
        (compile("ForceOff(1); Wait(9000);"), "switched off, by its program"),
    ] {
        let booted = Booted::new(&debian_image(), Some(("test.rxe", &program))).unwrap();
        let message = Run::new(&booted).until(5000).ending().unwrap().unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn the_sleep_timer_runs_out_unless_the_program_or_the_world_resets_it() {
    let booted =
        boot_nxc("SetSleepTimeout(2); Wait(10000); ResetSleepTimer(); while (true) Wait(10000);");
    let mut brick =
        EmulatedBrick::new(&booted, Kit { taps: vec![Duration::from_mins(2)], ..Kit::default() });
    brick.advance(ms(400_000));
    let message = brick.world_mut().bare.ending.take().unwrap().unwrap_err().to_string();
    assert!(message.contains("after 2 min") && message.contains("ResetSleepTimer()"), "{message}");
    assert_eq!(brick.now().seconds().round(), 10.0 + 120.0 + 120.0);
}
