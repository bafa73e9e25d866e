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
                self.slides[axis as usize].skip(teeth, &mut self.events)
            }
            Fault::CarriageKnocked { axis, by } => self.slides[axis as usize].knock(by.0),
            // The rest are lasting states, or have no ball to release just now.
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
        for slide in &mut self.slides {
            slide.blocked = false;
            slide.pins.restore_all();
        }
        for sensor in &mut self.sensors.touch {
            sensor.force(None);
        }
        let mut ambient = 1.0;
        self.sensors.spot.misreads.clear();
        let charged = (self.settings.battery.voltage.0 - self.battery_drop).max(0.0);
        self.ports.battery_voltage = charged;
        for fault in &self.faults {
            match *fault {
                Fault::MissingPin { axis, pin } => self.slides[axis as usize].pins.remove(pin),
                Fault::BlockedAxis { axis } => self.slides[axis as usize].blocked = true,
                Fault::StuckTouch { sensor } => {
                    self.sensors.touch[sensor as usize].force(Some(true))
                }
                Fault::DeadTouch { sensor } => {
                    self.sensors.touch[sensor as usize].force(Some(false))
                }
                Fault::ColourMisread { colour, cell } => {
                    self.sensors.spot.misreads.push((cell, colour))
                }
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
        (self.sensors.colour.detector.ambient, self.sensors.light.ambient) = (ambient, ambient);
        for sensor in self.sensors.lines.iter_mut().flatten() {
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
