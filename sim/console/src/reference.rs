//! The console's keys, in the order of the manual.

use boardbench_config::{Section, of};
use boardbench_core::{PRESET, expect_section, fault_section, script_section};
use boardbench_firmware::console::Settings;

use crate::{
    game::GameSettings,
    human::HumanSettings,
    machine::{ConsoleSettings, Fault},
    program::{Avr, Program, Trace},
    referee::RefereeSettings,
    vocabulary::VOCABULARY,
    wiring,
};

const RIG: &str = "console";

pub(crate) fn sections() -> Vec<Section> {
    let plain = "rig = 'console'";
    let with = |line: &str| format!("{plain}\n{line}");
    vec![
        Section::new("Console: firmware", "The [built-in firmware](console.md#the-built-in-firmware), [a trace](../how-to/traces.md) or [an AVR binary](../how-to/avr.md). A controller has [the same keys](#gantry-firmware) as on the gantry.")
            .within(RIG, plain)
            .with("firmware", Program::KEYS.fields())
            .with("firmware.set", of::<Settings>().fields())
            .with("firmware", wiring::KEYS.fields())
            .within(RIG, &with("firmware.program = 'trace.vcd'"))
            .with("firmware", Trace::KEYS.fields())
            .within(RIG, &with("firmware.program = 'avr.elf'"))
            .with("firmware", Avr::KEYS.fields()),
        Section::new("Console: hardware", "The figures of [the circuit and the eye](display.md).")
            .within(RIG, plain)
            .with("hardware", PRESET.fields())
            .with("hardware", of::<ConsoleSettings>().fields()),
        Section::new("Console: game and human", "See [the game and the human](console.md#the-game-and-the-human), and [the referee](console.md#the-referee).")
            .within(RIG, plain)
            .with("game", of::<GameSettings>().fields())
            .with("human", of::<HumanSettings>().fields())
            .with("referee", of::<RefereeSettings>().fields()),
        fault_section("Console: faults", &VOCABULARY, &of::<Fault>()),
        script_section("Console: steps", &VOCABULARY),
        expect_section("Console: expectations", &VOCABULARY),
    ]
}
