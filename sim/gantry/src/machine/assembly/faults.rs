//! Starting and ending faults.

use boardbench_hopper::HopperFault;

use super::Gantry;
use crate::machine::Fault;

impl Gantry {
    /// Starts a fault.
    pub(crate) fn inject(&mut self, fault: &Fault) {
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
            // The rest are lasting states, or found no ball to release.
            Fault::LooseBall {}
            | Fault::HopperJam { .. }
            | Fault::DoubleDrop {}
            | Fault::MissingPin { .. }
            | Fault::StuckTouch { .. }
            | Fault::DeadTouch { .. }
            | Fault::ColourMisread { .. }
            | Fault::AmbientLight { .. }
            | Fault::BlockedAxis { .. }
            | Fault::FlatBattery { .. } => {}
        }
        self.faults.push(fault.clone());
        self.apply_faults();
    }

    /// Ends one fault, if it is active, and says whether it was.
    pub(crate) fn clear(&mut self, fault: &Fault) -> bool {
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
    pub(crate) fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Sets every part from the whole list, so that overlapping faults end independently.
    fn apply_faults(&mut self) {
        self.is_asleep = false;
        for rack in &mut self.racks {
            rack.blocked = false;
            rack.pins.restore_all();
        }
        for sensor in &mut self.touch {
            sensor.force(None);
        }
        let mut ambient = 1.0;
        self.colour.misreads.clear();
        self.ports.battery_voltage = self.settings.battery.voltage.0;
        for fault in &self.faults {
            match *fault {
                Fault::MissingPin { axis, pin } => self.racks[axis as usize].pins.remove(pin),
                Fault::BlockedAxis { axis } => self.racks[axis as usize].blocked = true,
                Fault::StuckTouch { sensor } => self.touch[sensor as usize].force(Some(true)),
                Fault::DeadTouch { sensor } => self.touch[sensor as usize].force(Some(false)),
                Fault::ColourMisread { colour, cell } => self.colour.misreads.push((cell, colour)),
                Fault::AmbientLight { level } => ambient = level,
                Fault::FlatBattery { voltage } => self.ports.battery_voltage = voltage.0,
                // The hopper is set below.
                Fault::HopperJam { .. } | Fault::DoubleDrop {} => {}
                // These happen once, as they are injected.
                Fault::EmptyHopper {}
                | Fault::LooseBall {}
                | Fault::GearSkip { .. }
                | Fault::CarriageKnocked { .. } => {}
            }
        }
        self.colour.detector.ambient = ambient;
        for sensor in self.lines.iter_mut().flatten() {
            sensor.detector.ambient = ambient;
        }
        for (hopper_fault, fault) in [
            (HopperFault::Arch, Fault::HopperJam { stall: false }),
            (HopperFault::Stall, Fault::HopperJam { stall: true }),
            (HopperFault::Double, Fault::DoubleDrop {}),
        ] {
            self.dropper.hopper.set_fault(hopper_fault, self.faults.contains(&fault));
        }
    }
}
