//! Settings and calls that a program may use, but whose effect lies outside what is simulated. A
//! setting reads back what was written to it.

use std::collections::BTreeMap;

use boardbench_robotc_syntax::types::Scalar::{self, Bool, Int};

use super::{Call, Function, Outcome, Property, array, exception, procedure, variable};

/// The values that were written, by name and index.
#[derive(Default, Clone)]
pub(super) struct Settings(BTreeMap<(&'static str, usize), i32>);

pub(super) const PROPERTIES: &[Property] = &[
    variable("nNxtButtonTask", Int, read::<-1>).with_setter(|call| match call.int(0) {
        // Programs claim the buttons with 0 as well as with -2, and go on to poll them.
        ..=0 => write(call),
        _ => exception("starting a task with `nNxtButtonTask` is not implemented".into()),
    }),
    setting::<1>("nNxtExitClicks", Int),
    setting::<0>("bNoPowerDownOnACAdaptor", Bool),
    setting::<10>("nPowerDownDelayMinutesDefault", Int),
    setting::<0>("LowVoltageBatteryCountLimits", Int),
    setting::<0>("bNxtLCDStatusDisplay", Bool),
    setting::<0>("bDisplayDiagnostics", Bool),
    setting::<90>("nLCDContrast", Int),
    setting::<90>("nLCDContrastDefault", Int),
    setting::<1>("bClearVariablesOnPgmStart", Bool),
    setting::<0>("nDefaultStackSize", Int),
    setting::<0>("nMotorBeingTrace", Int),
    setting::<3>("nI2CRetries", Int),
    setting::<1>("bI2CCheckAcks", Bool),
    setting::<0>("nDatalogSize", Int),
    setting::<0>("nMaxDataFiles", Int),
    setting::<0>("nMaxDataFileSize", Int),
    setting::<0>("bHideDataFiles", Bool),
    setting::<0>("bBTDebugTrace", Bool),
    setting::<0>("bBTSkipPswdPrompt", Bool),
    setting::<0>("bBTHasProgressSounds", Bool),
    setting::<0>("bBTOptimizePerformance", Bool),
    setting::<0>("nBTStreamSwitchDelay", Int),
    setting::<0>("nxtHS_Mode", Int),
    setting_of_inputs("SensorSubType"),
    setting_of_inputs("DigitalPinDirection"),
    setting_of_inputs("DigitalPinValue"),
];

pub(super) const FUNCTIONS: &[Function] = &[
    // In ROBOTC this clears a window on the PC. Here, what a run has printed stays in its record.
    procedure("clearDebugStream", "", nothing),
    // Only the PC can read a datalog.
    procedure("AddToDatalog", "f?f", nothing),
    procedure("CreateDatalog", "i", nothing),
    procedure("datalogAddValue datalogAddValueWithTimeStamp", "if", nothing),
    procedure(
        "SaveNxtDatalog datalogClear datalogDataGroupStart datalogDataGroupEnd \
         datalogBackgroundPollingPause datalogBackgroundPollingResume",
        "",
        nothing,
    ),
    // These count the faults of the link to a colour sensor.
    procedure("getColorSensorPegCounts", "iw", |call| call.clear(1)),
    // A run starts with no files, and so with no pictures.
    procedure("nxtDisplayRICFile displayRICFile nxtDisplayIconFile", "iis", nothing),
];

const fn setting<const DEFAULT: i32>(name: &'static str, ty: Scalar) -> Property {
    variable(name, ty, read::<DEFAULT>).with_setter(write)
}

const fn setting_of_inputs(name: &'static str) -> Property {
    array(name, Int, |call| {
        let key = (call.name(), call.index(4, "sensor")?);
        Ok(call.devices().settings.0.get(&key).copied().unwrap_or(0))
    })
    .with_setter(|call| {
        let (key, value) = ((call.name(), call.index(4, "sensor")?), call.int(1));
        call.devices().settings.0.insert(key, value);
        Ok(0)
    })
}

fn read<const DEFAULT: i32>(call: &mut Call<'_>) -> Outcome {
    let key = (call.name(), 0);
    Ok(call.devices().settings.0.get(&key).copied().unwrap_or(DEFAULT))
}

fn write(call: &mut Call<'_>) -> Outcome {
    let (key, value) = ((call.name(), 0), call.int(0));
    call.devices().settings.0.insert(key, value);
    Ok(0)
}

fn nothing(_: &mut Call<'_>) -> Outcome {
    Ok(0)
}
