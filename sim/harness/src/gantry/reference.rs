//! The gantry's keys, in the order of the manual.

use boardbench_firmware::gantry::{self as classic, fast};
use boardbench_rig::gantry::{Fault, GantrySettings};

use super::{
    VOCABULARY, game::GameSettings, human::HumanSettings, opponent::OpponentSettings,
    program::Program, referee::RefereeSettings,
};
use crate::{
    expect,
    lockstep::Controller,
    nxt::LinkSettings,
    rig::PRESET,
    robotc::RobotC,
    scenario::{fault_section, script_section},
    schema::{Section, of},
};

const RIG: &str = "gantry";

pub(crate) fn sections() -> Vec<Section> {
    let plain = "rig = 'gantry'";
    let with = |line: &str| format!("{plain}\n{line}");
    vec![
        Section::new("Gantry: firmware", "With [a controller](lockstep.md), which the console may have too, `program` and `set` are checked as for that built-in program, and passed on.")
            .within(RIG, plain)
            .with("firmware", Program::KEYS.fields())
            .within("", &with("firmware.port = 'COM1'"))
            .with("firmware", Controller::KEYS.fields()),
        Section::new("Gantry: `classic`", "The settings of [`classic`](firmware.md).")
            .within("gantry's classic", plain)
            .with("firmware.set", of::<classic::Settings>().fields()),
        Section::new("Gantry: `fast`", "The settings of [`fast`](fast.md). `build` has the same keys as for `classic`.")
            .within("fast", &with("firmware.program = 'fast'"))
            .with("firmware.set", of::<fast::Settings>().fields())
            .unlisted("firmware.set.build."),
        Section::new("Gantry: ROBOTC", "For a `program` that is [a ROBOTC file](robotc.md).")
            .within("ROBOTC", &with("firmware.program = 'robot.c'"))
            .with("firmware", RobotC::KEYS.fields()),
        Section::new("Gantry: hardware", "The figures of [the model](hardware.md), and of [its hopper](hopper.md).")
            .within(RIG, plain)
            .with("hardware", PRESET.fields())
            .with("hardware", of::<GantrySettings>().fields()),
        Section::new("Gantry: game and human", "See [the game](scenarios.md#the-game), [the referee](referee.md) and [the line](nxt.md#the-line-in-a-scenario).")
            .within(RIG, plain)
            .with("game", GameSettings::KEYS.fields())
            .with("human", OpponentSettings::KEYS.fields())
            .with("human", of::<HumanSettings>().fields())
            .with("referee", of::<RefereeSettings>().fields())
            .within(RIG, &with("[link]"))
            .with("link", of::<LinkSettings>().fields()),
        fault_section("Gantry: faults", RIG, &of::<Fault>()),
        script_section("Gantry: steps", RIG, &VOCABULARY),
        expect::section("Gantry: expectations", RIG, &VOCABULARY),
    ]
}
