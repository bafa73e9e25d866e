//! Starting and ending faults.

use boardbench_hopper::Cue;

use super::Gantry;
use crate::gantry::Fault;

impl Gantry {
    /// Starts a fault.
    pub fn inject(&mut self, fault: &Fault) {
        match *fault {
            Fault::EmptyHopper {} => self.dropper.hopper.empty(),
            Fault::LooseBall {} if self.dropper.hopper.shake_out() => {
                self.dropper.release(self.pose(), &mut self.events)
            }
            Fault::GearSkip { axis, teeth } => {
                self.racks[axis as usize].skip(teeth, &mut self.events)
            }
            Fault::CarriageKnocked { axis, by } => {
                self.racks[axis as usize].knock(by.0, &mut self.events)
            }
            _ => {}
        }
        self.faults.push(fault.clone());
        self.apply_faults();
    }

    /// Ends one fault, if it is active, and says whether it was.
    pub fn clear(&mut self, fault: &Fault) -> bool {
        let Some(index) = self.faults.iter().position(|active| active == fault) else {
            return false;
        };
        if self.faults.remove(index) == (Fault::EmptyHopper {}) && !self.faults.contains(fault) {
            self.refill();
        }
        self.apply_faults();
        true
    }

    /// The faults that have been injected and not cleared.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Sets every part from the whole list, so that overlapping faults end independently.
    fn apply_faults(&mut self) {
        for rack in &mut self.racks {
            rack.blocked = false;
            rack.pins.missing.clear();
        }
        self.touch.iter_mut().for_each(|sensor| sensor.forced = None);
        let mut ambient = 1.0;
        self.colour.misreads.clear();
        self.brick.battery_voltage = self.settings.battery.voltage.0;
        for fault in &self.faults {
            match *fault {
                Fault::MissingPin { axis, pin } => self.racks[axis as usize].pins.missing.push(pin),
                Fault::BlockedAxis { axis } => self.racks[axis as usize].blocked = true,
                Fault::StuckTouch { sensor } => self.touch[sensor as usize].forced = Some(true),
                Fault::DeadTouch { sensor } => self.touch[sensor as usize].forced = Some(false),
                Fault::ColourMisread { colour, cell } => self.colour.misreads.push((cell, colour)),
                Fault::AmbientLight { level } => ambient = level,
                Fault::FlatBattery { voltage } => self.brick.battery_voltage = voltage.0,
                _ => {}
            }
        }
        self.detectors().for_each(|detector| detector.ambient = ambient);
        for (cue, fault) in [
            (Cue::Arch, Fault::HopperJam { stall: false }),
            (Cue::Stall, Fault::HopperJam { stall: true }),
            (Cue::Double, Fault::DoubleDrop {}),
        ] {
            self.dropper.hopper.set_cue(cue, self.faults.contains(&fault));
        }
    }
}
