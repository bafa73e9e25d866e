//! Debian's image, from reset to its menu and to a client's commands.

use boardbench_core::EventKind;
use boardbench_emulator::{BootError, Booted, Image};
use boardbench_hal::nxt::Button;
use boardbench_nxt::Controller;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Run, compile_nxc, debian_bytes, debian_image, ms};

/// Writes a file as a client does, and gives its name as telegrams have it.
fn upload(run: &mut Run, name: &str, bytes: &[u8]) -> Vec<u8> {
    let name = format!("{name:\0<20}").into_bytes();
    let handle = run.ask(&[&[1, 0x89][..], &name, &(bytes.len() as u32).to_le_bytes()].concat())[3];
    for chunk in bytes.chunks(50) {
        assert_eq!(run.ask(&[&[1, 0x83, handle], chunk].concat())[2], 0);
    }
    run.ask(&[1, 0x84, handle]);
    name
}

#[test]
fn a_booted_brick_can_be_shared_by_threads() {
    fn copy_in_a_thread<T: Clone + Send + Sync>(shared: &T) -> T {
        std::thread::scope(|scope| scope.spawn(|| shared.clone()).join().unwrap())
    }
    let booted = Booted::new(&Image::new(vec![0xFF]).unwrap(), None).unwrap();
    assert_eq!(
        Run::new(&copy_in_a_thread(&booted)).brick.digest(),
        Run::new(&booted).brick.digest()
    );
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn it_reaches_its_menu_and_the_keys_work_it() {
    let image = debian_image();
    assert!(image.is_lego() && !image.is_enhanced());
    let mut run = Run::new(&Booted::new(&image, None).unwrap());
    assert_eq!(run.until(100).lines(), ["       NXT", "", "", "", "    My Files", "", "", ""]);
    for (key, item) in [
        (Button::Right, "NXT Program"),
        (Button::Left, "My Files"),
        (Button::Enter, "Software files"),
        (Button::Exit, "My Files"),
    ] {
        let now = run.now_ms();
        run.brick.world_mut().presses.push((key, ms(now)..ms(now + 150)));
        assert_eq!(run.until(now + 500).lines()[4].trim(), item);
    }
}

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn a_client_can_upload_and_run_a_program_whose_end_does_not_end_the_run() {
    let mut run = Run::new(&Booted::new(&debian_image(), None).unwrap());
    assert_eq!(run.ask(&[1, 0x88]), [2, 0x88, 0, 124, 1, 29, 1]);
    let program = compile_nxc(r#"task main() { TextOut(0, 0, "sent"); Wait(300); }"#, &[]);
    let name = upload(&mut run, "sent.rxe", &program);
    assert_eq!(run.ask(&[&[0, 0][..], &name].concat()), [2, 0, 0]);
    assert_eq!(run.until(run.now_ms() + 200).lines()[7], "sent");
    assert_eq!(run.until(5000).ending(), None);
    assert_eq!(run.ask(&[0, 0x11])[2], 0xEC, "no program is running");
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn a_sound_file_is_one_event_each_time_it_plays() {
    let mut run = Run::new(&Booted::new(&debian_image(), None).unwrap());
    // 1,024 samples at 8 kHz.
    let name =
        upload(&mut run, "hum.rso", &[&[1, 0, 4, 0, 0x1F, 0x40, 0, 0][..], &[100; 1024]].concat());
    run.events.clear();
    for _ in 0..2 {
        run.ask(&[&[0, 2, 0][..], &name].concat());
        run.until(run.now_ms() + 500);
    }
    assert_eq!(run.events, [0; 2].map(|_| EventKind::Sound { name: "file hum.rso".into() }));
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn the_stream_comes_back_after_the_bluetooth_chip_has_been_given_a_new_name() {
    let mut run = Run::new(&Booted::new(&debian_image(), None).unwrap());
    run.ask(&[&[1, 0x98][..], format!("{:\0<16}", "Robo").as_bytes()].concat());
    assert_eq!(run.until(1000).lines()[0].trim(), "Robo");
    run.brick.talk(&[]);
    assert_eq!(run.ask(&[1, 0x9B])[..8], *b"\x02\x9B\0Robo\0");
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn a_program_that_cannot_be_uploaded_is_refused() {
    let bad_name = |name: &str| BootError::BadName { name: name.into() };
    for (name, bytes, error) in [
        ("big.rxe", 200_000, BootError::NoRoom { name: "big.rxe".into(), bytes: 200_000 }),
        ("none.rxe", 0, BootError::Empty { name: "none.rxe".into() }),
        ("sixteen-letters!.rxe", 1, bad_name("sixteen-letters!.rxe")),
        ("tune.sound", 1, bad_name("tune.sound")),
    ] {
        assert_eq!(Booted::new(&debian_image(), Some((name, &vec![0; bytes]))).unwrap_err(), error);
    }
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn a_damaged_image_boots_or_gets_an_error() {
    let (mut rng, mut errors) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..6 {
        let mut bytes = debian_bytes();
        for _ in 0..40 {
            bytes[rng.random_range(0..0x2_0000)] = rng.random();
        }
        match Booted::new(&Image::new(bytes).unwrap(), None) {
            Ok(booted) => _ = Run::new(&booted).until(200),
            Err(_) => errors += 1,
        }
    }
    assert!(errors > 0);
}
