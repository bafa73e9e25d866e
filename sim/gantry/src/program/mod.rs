//! The firmware that a gantry scenario runs.

mod settings;
mod wiring;

use std::{fmt::Display, sync::Arc};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys, of};
use boardbench_core::{
    Axis,
    firmware::{Factory, Firmware, FirmwareError, boxed, factory},
};
use boardbench_emulator::Emulation;
use boardbench_firmware::{
    gantry as firmware,
    gantry::{Positioning, Settings, fast},
};
use boardbench_games::gomoku::{AnyEngine, Engine};
use boardbench_hal::nxt::Nxt;
use boardbench_nxt::{
    LinkSettings, RobotC, ScriptController, SimulatedBrick, VmInspector, World, start_controller,
    with_sensor_check,
};
use boardbench_parts::Stream;
use boardbench_serial::{ExternalController, PythonScript};
use boardbench_units::Time;
use serde_json::json;

use self::{
    settings::{build_of, read_fast_settings, read_settings},
    wiring::Wiring,
};
use crate::{game::GameSettings, machine::GantrySettings};

#[derive(Clone)]
pub(crate) struct Program {
    code: Code,
    /// The settings of `classic`, which a user's own Rust firmware is also given. For `fast`, only
    /// the build and the engine's settings are filled in.
    settings: Settings,
    /// An external controller, which runs in place of `code` and is sent its settings.
    controller: Option<Arc<ExternalController>>,
    /// `None` if the firmware may set up sensors that the rig lacks.
    wiring: Option<Wiring>,
}

#[derive(Clone)]
enum Code {
    Classic,
    Fast(Box<fast::Settings>),
    RobotC(Arc<RobotC>),
    Own(Factory<Nxt<SimulatedBrick>, Settings>),
    Emulated(Box<Emulation>),
    /// A Python script, which is the controller.
    Python,
    /// The client at the other end of the brick's serial line.
    Client,
}

const CHECKS_WIRING: bool = true;
const BUILT_IN: [&str; 2] = ["classic", "fast"];
/// The polling interval for grid lines. If a line were read as often as a pin, it would be counted
/// twice when the lamp flickers.
const LINE_POLL: Time = Time(0.007);

impl Program {
    pub(crate) const KEYS: Keys = keys! {
        /// Built-in firmware, a ROBOTC file, a Python script, or an .nxc or .rxe file.
        program = Form::name_or_path(&BUILT_IN),
        /// The built-in firmware's settings; or initial values for a ROBOTC program's globals,
        /// constants and `#define`s, by name.
        set = Form::Open,
        /// Whether it is an error to set up a sensor that the rig lacks on that port. If not, a
        /// simulated one reads as unplugged.
        check_wiring = of::<bool>() => CHECKS_WIRING,
    };

    pub(crate) fn read(
        root: &Node,
        hardware: &GantrySettings,
        game: &GameSettings,
        files: Files,
    ) -> Result<Self, ScenarioError> {
        let table = &root.section("firmware");
        let known = [
            Self::KEYS,
            RobotC::KEYS,
            PythonScript::KEYS,
            ExternalController::KEYS,
            Emulation::KEYS,
        ];
        table.only(&known.map(Keys::names).concat())?;
        let wiring =
            table.read_key("check_wiring")?.unwrap_or(CHECKS_WIRING).then(|| Wiring::of(hardware));
        let mut defaults = Settings::default();
        defaults.build = build_of(hardware, game);
        if defaults.build.has_lines() {
            defaults.positioning = Positioning::Lines;
            defaults.pin_poll = LINE_POLL;
        }
        if Emulation::is_named_in(table)? {
            let code = Code::Emulated(Emulation::read(root, files)?.into());
            return Ok(Self { code, settings: defaults, controller: None, wiring });
        }
        let controller = ExternalController::read(table, files)?.map(Arc::new);
        if PythonScript::is_named_in(table)? {
            return Ok(Self { code: Code::Python, settings: defaults, controller, wiring });
        }
        if table.names_a_file("program")? {
            let robotc = RobotC::read(table, files)?;
            if let Some(wiring) = &wiring {
                wiring.check_program(robotc.program())?;
            }
            return Ok(Self {
                code: Code::RobotC(Arc::new(robotc)),
                settings: defaults,
                controller,
                wiring,
            });
        }
        let name = table.get("program").map(|name| name.one_of("program", &BUILT_IN));
        let name = name.transpose()?;
        let why = "this is for a ROBOTC file, and the program is a built-in one";
        table.refuse(&RobotC::KEYS.names(), why)?;
        let set = table.section("set");
        if name != Some("fast") {
            return Ok(Self {
                code: Code::Classic,
                settings: read_settings(&set, &defaults, hardware)?,
                controller,
                wiring,
            });
        }
        let fast = read_fast_settings(&set, &defaults.build, hardware)?;
        if fast.build.x.sensor_fraction != 0.0 || fast.build.y.sensor_fraction != 0.0 {
            return Err(table.section("program").error(
                "`fast` needs its sensor a whole number of cells from the dropper; `classic` takes any offset",
            ));
        }
        let mut settings = defaults;
        (settings.engine, settings.opening) = (fast.engine, fast.opening);
        (settings.work_time, settings.think_time) = (fast.work_time, fast.think_time);
        settings.build = fast.build.clone();
        Ok(Self { code: Code::Fast(Box::new(fast)), settings, controller, wiring })
    }

    pub(crate) fn replaced<F, E>(
        &self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self { code: Code::Own(factory(firmware)), controller: None, ..self.clone() }
    }

    pub(crate) fn remote_controlled(&self) -> Self {
        Self { code: Code::Client, controller: None, ..self.clone() }
    }

    pub(crate) fn emulated(&self, emulation: Emulation) -> Self {
        Self { code: Code::Emulated(emulation.into()), controller: None, ..self.clone() }
    }

    pub(crate) fn emulation(&self) -> Option<&Emulation> {
        let Code::Emulated(emulation) = &self.code else { return None };
        Some(emulation)
    }

    pub(crate) fn is_remote_controlled(&self) -> bool {
        matches!(self.code, Code::Client)
    }

    pub(crate) fn controller(&self) -> Option<&ExternalController> {
        self.controller.as_deref()
    }

    /// The controller, if it is an nxt-python script.
    pub(crate) fn nxt_python(&self) -> Option<&ExternalController> {
        self.controller().filter(|controller| controller.sends_telegrams())
    }

    pub(crate) fn used_files(&self) -> UsedFiles {
        match &self.code {
            Code::RobotC(robotc) => robotc.used_files(),
            Code::Emulated(emulation) => emulation.used_files(),
            _ => self.controller().map(ExternalController::used_files).unwrap_or_default(),
        }
    }

    /// The compiler's warnings.
    pub(crate) fn warnings(&self) -> Vec<String> {
        match &self.code {
            Code::RobotC(robotc) => robotc.warnings(),
            Code::Emulated(emulation) => emulation.warnings().to_vec(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn robotc(&self) -> Option<&boardbench_robotc::Program> {
        match &self.code {
            Code::RobotC(robotc) => Some(robotc.program()),
            _ => None,
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.code, Code::Classic | Code::Fast(_)) && self.controller.is_none()
    }

    /// How long the engine may think, if it is an engine that searches.
    pub(crate) fn think_time(&self) -> Option<Time> {
        self.settings.engine.searches().then_some(self.settings.think_time)
    }

    /// Warns of each axis whose start a built-in program has no way to find.
    pub(crate) fn homing_warnings(&self, hardware: &GantrySettings) -> Vec<String> {
        let build = &self.settings.build;
        let axes = Axis::BOTH.into_iter().zip([&build.x, &build.y]).filter(|(axis, build)| {
            let start = hardware.axis(*axis).start.cells(hardware.board.pitch);
            self.is_built_in()
                && build.marks == firmware::Marks::None
                && build.limit_low.or(build.limit_high).or(build.ultrasonic).is_none()
                && (start - f64::from(build.start)).abs() > 0.25
        });
        let warning = |(axis, build): (Axis, &firmware::AxisBuild)| {
            format!(
                "the {axis} axis has no sensor to home on, so the program takes it to start at {}, which is not `hardware.{axis}.start`",
                build.start
            )
        };
        axes.map(warning).collect()
    }

    pub(crate) fn has_opening(&self) -> bool {
        self.settings.opening.is_some()
    }

    pub(crate) fn settings(&self) -> serde_json::Value {
        let mut table = match &self.code {
            Code::Classic => json!({ "program": "classic", "set": self.settings }),
            Code::Fast(settings) => json!({ "program": "fast", "set": settings }),
            Code::Own(_) => json!({ "program": "own", "set": self.settings }),
            Code::RobotC(robotc) => robotc.settings(),
            Code::Emulated(emulation) => emulation.settings(),
            Code::Python => json!({}),
            Code::Client => json!({ "program": "client" }),
        };
        if self.wiring.is_none() {
            table["check_wiring"] = json!(false);
        }
        match &self.controller {
            Some(controller) => controller.added_to(table),
            None => table,
        }
    }

    /// Starts the firmware. If given, `replayed` replaces the built-in firmware's engine.
    pub(crate) fn start(
        &self,
        brick: SimulatedBrick,
        seed: u64,
        replayed: Option<impl Engine + 'static>,
    ) -> (Firmware, VmInspector) {
        let seed = Stream::new(seed, "robot").seed();
        let wiring = self.wiring.clone().unwrap_or_default();
        if let Some(controller) = self.controller.clone() {
            let mut settings = self.settings();
            if let Code::Python = self.code {
                settings["build"] = json!(self.settings.build);
            }
            let run = |brick| start_controller(brick, controller, settings, seed);
            return (with_wiring_check(wiring, brick, run), VmInspector::default());
        }
        let firmware = match &self.code {
            Code::Client | Code::Python | Code::Emulated(_) => {
                unreachable!("this program runs elsewhere")
            }
            Code::Classic | Code::Fast(_) => {
                with_wiring_check(wiring, brick, |brick| match replayed {
                    Some(engine) => self.built_in(Nxt::new(brick), engine),
                    None => {
                        self.built_in(Nxt::new(brick), AnyEngine::new(self.settings.engine, seed))
                    }
                })
            }
            Code::Own(own) => with_wiring_check(wiring, brick, |brick| {
                own(Nxt::new(brick), self.settings.clone())
            }),
            Code::RobotC(robotc) => {
                let check = move |port, kind, name: &str| wiring.check_type(port, kind, name);
                return robotc.start(brick, seed, check);
            }
        };
        (firmware, VmInspector::default())
    }

    /// Starts an nxt-python script, at the other end of the line to a brick in `world`.
    pub(crate) fn start_nxt_python<W: World + 'static>(
        &self,
        script: &ExternalController,
        world: W,
        link: LinkSettings,
        seed: u64,
    ) -> ScriptController<W> {
        let wiring = self.wiring.clone().unwrap_or_default();
        let check = move |port, kind| wiring.check_kind(port, kind).map_err(FirmwareError::stopped);
        ScriptController::new(world, script, link, seed, check)
    }

    fn built_in(&self, nxt: Nxt<SimulatedBrick>, engine: impl Engine + 'static) -> Firmware {
        if let Code::Fast(settings) = self.code.clone() {
            return boxed(async move { fast::play(nxt, &settings, engine).await });
        }
        let settings = self.settings.clone();
        boxed(async move { firmware::play(nxt, &settings, settings.scan.clone(), engine).await })
    }
}

/// Starts firmware that fails if it sets up a sensor which `wiring` lacks.
fn with_wiring_check(
    wiring: Wiring,
    brick: SimulatedBrick,
    start: impl FnOnce(SimulatedBrick) -> Firmware,
) -> Firmware {
    with_sensor_check(
        brick,
        move |port, kind| wiring.check_kind(port, kind).map_err(FirmwareError::stopped),
        start,
    )
}
