//! The sensors, as NXC programs read them.

use boardbench_emulator::EmulatedBrick;
use boardbench_hal::nxt::SensorPort;
use boardbench_nxt::{Controller, World};
use boardbench_parts::{Detector, Stream};

use crate::{
    kit::Kit,
    support::{Run, boot_nxc, ms},
};

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn a_program_reads_what_the_script_says_on_every_input() {
    for (set_up, read, values) in [
        ("SetSensorTouch", "Sensor", &[1, 0, 1][..]),
        ("SetSensorLight", "Sensor", &[0, 1, 37, 99, 100]),
        ("SetSensorSound", "Sensor", &[0, 55, 100]),
        ("SetSensorColorFull", "Sensor", &[1, 2, 3, 4, 5, 6]),
        ("SetSensorColorRed", "Sensor", &[0, 64, 100]),
        ("SetSensorLowspeed", "SensorUS", &[0, 5, 170, 255]),
    ] {
        let mut run = Run::new(&boot_nxc(&format!(
            r#"{set_up}(S1); {set_up}(S2); {set_up}(S3); {set_up}(S4);
            while (true) {{ for (int i = 0; i < 4; i++) TextOut(0, 56 - 8 * i, NumToStr({read}(i)) + "   "); }}"#
        )));
        for (index, &value) in values.iter().enumerate() {
            run.brick.world_mut().sensors = [Some(value); 4];
            let lines = run.until(2000 + 400 * index as u64).lines();
            assert_eq!(lines[..4], [value; 4].map(|value| value.to_string()), "{set_up}");
        }
    }
}

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn the_ultrasonic_sensor_has_registers_and_an_empty_input_has_none() {
    let mut run = Run::new(&boot_nxc(
        r#"SetSensorLowspeed(S1); SetSensorLowspeed(S2); TextOut(0, 56, I2CDeviceId(S1, 2));
        byte ask[] = {2, 0x42}; byte answer[]; int count = 1; NumOut(0, 48, I2CBytes(S2, ask, count, answer));
        byte interval[] = {2, 0x40, 9}; I2CWrite(S1, 0, interval); Wait(50);
        ask[1] = 0x40; count = 1; I2CBytes(S1, ask, count, answer); NumOut(0, 40, answer[0]); Wait(100);"#,
    ));
    run.brick.world_mut().sensors[0] = Some(20);
    assert_eq!(run.until(3000).lines()[..3], ["Sonar", "0", "9"]);
}

#[test]
#[ignore = "needs Debian's nxt-firmware and nbc"]
fn a_program_gets_the_levels_of_the_worlds_own_sensors() {
    let booted = boot_nxc(
        r#"SetSensorTouch(S1); SetSensorColorFull(S2); SetSensorLight(S3); SetSensorLowspeed(S4); Wait(50);
        NumOut(0, 56, Sensor(S1)); NumOut(30, 56, Sensor(S2)); NumOut(60, 56, SensorUS(S4));
        for (int i = 0; i < 4; i++) { NumOut(24 * i, 48, ColorADRaw(S2, i)); NumOut(24 * i, 40, ColorSensorRaw(S2, i)); }
        NumOut(0, 32, SensorRaw(S3)); SetSensorLight(S3, false); Wait(50); NumOut(30, 32, SensorRaw(S3));
        SetSensorColorGreen(S2); Wait(50); NumOut(60, 32, SensorRaw(S2)); Wait(100);"#,
    );
    let colour = Detector::new(0.0, 3.0, 8.0, Stream::new(1, "colour"))
        .measure([380.0, 300.0, 90.0, 70.0], 1.0);
    let mut kit = Kit { colour: Some(colour), ..Kit::default() };
    kit.ports().set_switch(SensorPort::S1, true);
    let mut brick = EmulatedBrick::new(&booted, kit);
    brick.advance(ms(5000));

    let lines = brick.world().bare.ports.screen().lines();
    let numbers = lines.map(|line| {
        line.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<u16>>()
    });
    let [raw, calibrated] =
        [colour.raw, colour.calibrated].map(|all| [all.red, all.green, all.blue, all.blank]);
    assert_eq!(numbers[0], [1, colour.colour as u16, 33]);
    assert_eq!(numbers[1], raw);
    assert_eq!(numbers[3], [450, 800, colour.raw.green]);
    // The firmware rounds down, and starts from whole counts.
    let errors: Vec<_> =
        numbers[2].iter().zip(calibrated).map(|(read, truth)| read.abs_diff(truth)).collect();
    assert!(errors.len() == 4 && errors.iter().all(|&error| error <= 2), "{errors:?}");
}
