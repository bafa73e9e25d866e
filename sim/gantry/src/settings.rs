//! The tables of a scenario that belong to the gantry.

use std::time::Duration;

use boardbench_config::{Files, Node, ScenarioError};
use boardbench_nxt::LinkSettings;
use boardbench_parts::Preset;

use crate::{
    game::GameSettings, human::HumanSettings, machine::GantrySettings, program::Program,
    referee::RefereeSettings,
};

#[derive(Clone)]
pub(crate) struct GantryRig {
    pub preset: Preset,
    pub hardware: GantrySettings,
    pub(crate) game: GameSettings,
    pub(crate) human: HumanSettings,
    pub(crate) referee: RefereeSettings,
    pub(crate) program: Program,
    /// The serial line, if the firmware runs on a host.
    pub link: Option<LinkSettings>,
    /// Whether the referee judges the run. If not, nothing that happens ends it.
    pub(crate) is_judged: bool,
}

impl GantryRig {
    pub(crate) fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        let game = GameSettings::read(root, files)?;
        let written = root.section("hardware");
        for axis in ["x", "y"] {
            let why = "this follows from `gear_ratio`; with the default drive, set that to the counts divided by 225";
            written.section(axis).refuse(&["counts_per_cell"], why)?;
        }
        let defaults = |preset: Preset| {
            let mut hardware = GantrySettings::of(preset);
            hardware.board.size = game.size.unwrap_or(hardware.board.size);
            hardware.make_room_for(&written);
            hardware
        };
        let check = |hardware: &GantrySettings| {
            hardware.check()?;
            if game.is_played { hardware.check_can_play() } else { Ok(()) }
        };
        let (preset, hardware) = written.read_over_preset(defaults, check)?;
        game.check(hardware.board.size).map_err(|error| root.section("game").blame(error))?;
        let human = HumanSettings::read(&root.section("human"), &hardware.board, &game)?;
        let program = Program::read(root, &hardware, &game, files)?;
        let usb = program.nxt_python().map(|_| LinkSettings::USB);
        Ok(Self {
            referee: RefereeSettings::read(&root.section("referee"), &human)?,
            human,
            program,
            link: LinkSettings::read(root)?.or(usb),
            is_judged: true,
            preset,
            hardware,
            game,
        })
    }

    /// The simulated time that a HAL call takes. It is zero for ROBOTC, whose VM already charges
    /// for each opcode.
    pub(crate) fn call_time(&self) -> Duration {
        self.program.robotc().map_or(self.hardware.brick.call_time.duration(), |_| Duration::ZERO)
    }
}
