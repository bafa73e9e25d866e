//! The gantry's keys, in the order of the manual.

use boardbench_config::{Section, of};
use boardbench_core::{PRESET, expect_section, fault_section, script_section};
use boardbench_emulator::Emulation;
use boardbench_firmware::{gantry as classic, gantry::fast};
use boardbench_nxt::{LinkSettings, RobotC};
use boardbench_serial::{ExternalController, PythonScript};

use crate::{
    game::GameSettings,
    human::{HumanSettings, OpponentSettings},
    machine::{Fault, GantrySettings},
    program::Program,
    referee::RefereeSettings,
    vocabulary::VOCABULARY,
};

const RIG: &str = "gantry";

pub(crate) fn sections() -> Vec<Section> {
    let plain = "rig = 'gantry'";
    let with = |line: &str| format!("{plain}\n{line}");
    vec![
        Section::new("Gantry: firmware", "With [a controller](lockstep.md), which the console may have too, `program` and `set` are checked as for that built-in firmware, and passed on.")
            .within(RIG, plain)
            .with("firmware", Program::KEYS.fields())
            .within("", &with("firmware.port = 'COM1'"))
            .with("firmware", ExternalController::KEYS.fields()),
        Section::new("Gantry: `classic`", "The settings of [`classic`](gantry-firmware.md).")
            .within("gantry's classic", plain)
            .with("firmware.set", of::<classic::Settings>().fields()),
        Section::new("Gantry: `fast`", "The settings of [`fast`](gantry-firmware.md#the-fast-firmware). `build` has the same keys as for `classic`.")
            .within("fast", &with("firmware.program = 'fast'"))
            .with("firmware.set", of::<fast::Settings>().fields())
            .unlisted("firmware.set.build."),
        Section::new("Gantry: ROBOTC", "For a `program` that is [a ROBOTC file](../how-to/robotc.md).")
            .within("ROBOTC", &with("firmware.program = 'robot.c'"))
            .with("firmware", RobotC::KEYS.fields()),
        Section::new("Gantry: Python", "For a `program` that is [a Python script](../how-to/python.md), on any rig. It also has a controller's `timeout` and `options`.")
            .within("Python", &with("firmware.program = 'robot.py'"))
            .with("firmware", PythonScript::KEYS.fields()),
        Section::new("Gantry: the emulated brick", "For [NXC, NXT-G and whole images](../how-to/nxc.md), on the gantry or the bare brick. An NXC `program` also has ROBOTC's `define`, `include` and `patch`.")
            .within("emulated", &with("firmware.image = 'robot.bin'"))
            .with("firmware", Emulation::KEYS.fields()),
        Section::new("Gantry: hardware", "The parameters of [the model](gantry-hardware.md), and of [its hopper](gantry-hardware.md#the-hopper).")
            .within(RIG, plain)
            .with("hardware", PRESET.fields())
            .with("hardware", of::<GantrySettings>().fields()),
        Section::new("Gantry: game and human", "See [the game](scenarios.md#the-game), [the referee](gantry-referee.md) and [the line](../how-to/real-nxt.md#the-line-in-a-scenario).")
            .within(RIG, plain)
            .with("game", GameSettings::KEYS.fields())
            .with("human", OpponentSettings::KEYS.fields())
            .with("human", of::<HumanSettings>().fields())
            .with("referee", of::<RefereeSettings>().fields())
            .within(RIG, &with("[link]"))
            .with("link", of::<LinkSettings>().fields()),
        fault_section("Gantry: faults", &VOCABULARY, &of::<Fault>()),
        script_section("Gantry: steps", &VOCABULARY),
        expect_section("Gantry: expectations", &VOCABULARY),
    ]
}
