//! The three presets: ideal, nominal and worn.

use boardbench_hal::nxt::{Colour, MotorPort, SensorPort};
use boardbench_hopper::HopperSettings;
use boardbench_parts::{Preset, TouchSettings};
use boardbench_units::{Force, Length, Mass, Share, Time, Voltage};

use super::{
    AxisSettings, BallSettings, BoardSettings, ColourLevels, ColourSettings, DropperSettings,
    GantrySettings, LineSettings, Marks, PortSettings, Position, ReloaderSettings,
};

impl GantrySettings {
    /// Returns the settings of a preset.
    pub(crate) fn of(preset: Preset) -> GantrySettings {
        let mut gantry = nominal();
        match preset {
            Preset::Nominal => {}
            Preset::Ideal => {
                for axis in [&mut gantry.x, &mut gantry.y] {
                    axis.pin_narrowing = Length(0.0);
                    axis.pin_error = Length(0.0);
                }
                gantry.touch.bounce = Time(0.0);
                gantry.colour.error_x = Length(0.0);
                gantry.colour.error_y = Length(0.0);
                gantry.colour.noise = 0.0;
                gantry.dropper.scatter = Length(0.0);
                gantry.hopper = HopperSettings::ideal();
            }
            Preset::Worn => {
                for axis in [&mut gantry.x, &mut gantry.y] {
                    axis.pin_narrowing = Length(1.2);
                    axis.pin_error = Length(0.4);
                    axis.backlash = Length(1.0);
                    axis.friction = Force(2.0);
                    axis.skip_chance = Share(0.01);
                }
                gantry.battery.voltage = Voltage(8.2);
                gantry.touch.bounce = Time(0.003);
                gantry.colour.error_x = Length(0.8);
                gantry.colour.error_y = Length(0.8);
                gantry.colour.noise = 3.0;
                gantry.dropper.scatter = Length(0.6);
                gantry.hopper = HopperSettings::worn();
            }
        }
        gantry
    }
}

fn nominal() -> GantrySettings {
    let y = AxisSettings {
        reversed: false,
        pinion_teeth: 8,
        gear_ratio: 1.0,
        start: Position::Cells(0.0),
        marks: Marks::Pins,
        first_pin: None,
        pins: None,
        pin_width: Length(4.5),
        pin_narrowing: Length(0.85),
        pin_error: Length(0.2),
        end_margin: Length(8.0),
        backlash: Length(0.6),
        mass: Mass(1000.0),
        friction: Force(1.0),
        skip_chance: Share(0.0),
    };
    GantrySettings {
        board: BoardSettings { size: 10, pitch: Length(16.0), colour: Colour::White },
        balls: BallSettings { robot: Colour::Red, human: Colour::Green },
        ports: PortSettings {
            button: SensorPort::S1,
            colour: SensorPort::S2,
            x_pin: SensorPort::S3,
            y_pin: SensorPort::S4,
            x_motor: MotorPort::A,
            y_motor: MotorPort::B,
            dropper: MotorPort::C,
        },
        brick: Default::default(),
        battery: Default::default(),
        motor: Default::default(),
        x: AxisSettings { reversed: true, start: Position::Cells(1.0), ..y.clone() },
        y,
        touch: TouchSettings { period: Time(0.003), delay: Time(0.002), bounce: Time(0.002) },
        colour: ColourSettings {
            offset_x: -1,
            offset_y: 0,
            error_x: Length(0.3),
            error_y: Length(0.3),
            spot: Length(9.0),
            period: Time(0.003),
            exposure: Time(0.003),
            noise: 2.0,
            lamp_cutoff: Voltage(4.7),
            levels: ColourLevels {
                black: [12, 12, 12, 10],
                blue: [23, 44, 127, 32],
                green: [19, 61, 32, 22],
                yellow: [175, 113, 43, 54],
                red: [154, 14, 16, 55],
                white: [150, 150, 150, 110],
            },
        },
        lines: LineSettings { width: Length(4.0), colour: Colour::Black },
        dropper: DropperSettings {
            reversed: false,
            height: Length(25.0),
            scatter: Length(0.4),
            capture: Length(6.0),
        },
        hopper: HopperSettings::nominal(),
        reloader: ReloaderSettings {
            balls: 0,
            x: None,
            y: None,
            reach: Length(6.0),
            interval: Time(0.4),
        },
    }
}
