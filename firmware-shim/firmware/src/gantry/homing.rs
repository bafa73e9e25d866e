//! Finding an axis's position from a limit switch or an ultrasonic sensor, as both programs do.

use core::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Backend, Condition, Drive, Error, NO_ECHO, Nxt, RunState},
};

use super::{AxisBuild, AxisSensor, Build, Marks, settings::signed};

/// Speeds in cells a second. The slow one is for measuring, so that the sensor's delay is no error.
const APPROACH_SPEED: f64 = 2.0;
const MEASURING_SPEED: f64 = 0.6;
/// The counts a second at full regulated power.
const TOP_SPEED: f64 = 1000.0;
/// The ultrasonic sensor gives whole centimetres, so it is averaged over a move of this many.
const SWEEP_CENTIMETRES: f64 = 2.0;
const PING_PERIOD: Duration = Duration::from_millis(30);

pub(super) struct Homing<'a, B> {
    pub nxt: &'a Nxt<B>,
    pub build: &'a Build,
    pub axis: &'a AxisBuild,
}

/// A position in cells, and the encoder's count there.
type Reference = (f64, i32);

impl<B: Backend> Homing<'_, B> {
    /// Whether the axis has a sensor to home by. An ultrasonic one is too coarse to find a pin.
    pub(super) fn is_possible(&self) -> bool {
        let axis = self.axis;
        axis.limit_low.or(axis.limit_high).is_some()
            || axis.ultrasonic.is_some() && axis.marks == Marks::None
    }

    /// Brings the axis to its start. Returns false if the sensor never answers or the axis is stuck.
    pub(super) async fn go_to_start(&self) -> Result<bool, Error> {
        let axis = self.axis;
        let reference = match (axis.limit_low, axis.limit_high, axis.ultrasonic) {
            (Some(switch), ..) => self.find_switch(switch, -1.0).await?,
            (_, Some(switch), _) => self.find_switch(switch, 1.0).await?,
            (.., Some(sensor)) => self.measure_distance(sensor).await?,
            _ => None,
        };
        let mut has_arrived = false;
        if let Some((position, count)) = reference {
            let goal = count + axis.counts(f64::from(axis.start) - position);
            self.send_to(goal, APPROACH_SPEED).await?;
            let deadline = self.deadline(APPROACH_SPEED).await?;
            has_arrived = self.nxt.wait_until(Condition::Arrived(axis.motor), deadline).await?;
        }
        if !has_arrived {
            self.nxt.drive(axis.motor, Drive::BRAKE).await?;
        }
        Ok(has_arrived)
    }

    /// Runs onto the switch, and backs off slowly until it opens.
    async fn find_switch(
        &self,
        switch: AxisSensor,
        outwards: f64,
    ) -> Result<Option<Reference>, Error> {
        for (pressed, speed) in [(true, APPROACH_SPEED), (false, MEASURING_SPEED)] {
            let condition = Condition::Touch { port: switch.port, pressed };
            if self.nxt.read_sensor(switch.port).await?.pressed() == pressed {
                continue;
            }
            let forward = (self.axis.counts(outwards) > 0) == pressed;
            self.nxt.drive(self.axis.motor, self.drive(speed, forward)).await?;
            if !self.nxt.wait_until(condition, self.deadline(APPROACH_SPEED).await?).await? {
                return Ok(None);
            }
            if pressed {
                // The contact bounces as it closes.
                self.nxt.drive(self.axis.motor, Drive::BRAKE).await?;
                self.nxt.sleep(Duration::from_millis(200)).await?;
            }
        }
        let count = self.count().await?;
        self.nxt.drive(self.axis.motor, Drive::BRAKE).await?;
        self.nxt.sleep(Duration::from_millis(200)).await?;
        Ok(Some((switch.at, count)))
    }

    /// Moves towards the middle and back, and compares each distance with the encoder.
    async fn measure_distance(&self, sensor: AxisSensor) -> Result<Option<Reference>, Error> {
        let (axis, cells_per_centimetre) = (self.axis, 10.0 / self.build.pitch.0);
        let middle = (f64::from(axis.first_pin) + f64::from(axis.last_pin)) / 2.0;
        let scale = cells_per_centimetre.copysign(middle - sensor.at);
        let position = async || {
            let reading = self.nxt.read_sensor(sensor.port).await?;
            let has_echo = reading.valid && reading.value != i16::from(NO_ECHO);
            Ok(has_echo.then(|| sensor.at + f64::from(reading.value) * scale))
        };
        let (Some(roughly), first) = (position().await?, self.count().await?) else {
            return Ok(None);
        };
        let sweep = (SWEEP_CENTIMETRES * cells_per_centimetre).copysign(middle - roughly);
        let cells_per_count = 1e3 / f64::from(axis.counts(1e3));
        let (mut sum, mut samples) = (0.0, 0.0);
        let deadline = self.deadline(MEASURING_SPEED).await?;
        for goal in [first + axis.counts(sweep), first] {
            self.send_to(goal, MEASURING_SPEED).await?;
            loop {
                self.nxt.sleep(PING_PERIOD).await?;
                let motor = self.nxt.read_motor(axis.motor).await?;
                let is_in_time = self.nxt.now().await? < deadline;
                let Some(here) = position().await?.filter(|_| is_in_time) else { return Ok(None) };
                sum += here - f64::from(motor.count - first) * cells_per_count;
                samples += 1.0;
                if motor.state != RunState::Running {
                    break;
                }
            }
        }
        Ok(Some((sum / samples, first)))
    }

    async fn count(&self) -> Result<i32, Error> {
        Ok(self.nxt.read_motor(self.axis.motor).await?.count)
    }

    async fn send_to(&self, goal: i32, speed: f64) -> Result<(), Error> {
        let count = self.count().await?;
        let drive = self.drive(speed, goal > count).counts(goal.abs_diff(count).max(1));
        self.nxt.drive(self.axis.motor, drive).await
    }

    fn power(&self, speed: f64) -> f64 {
        (100.0 * speed * self.axis.counts_per_cell / TOP_SPEED).clamp(10.0, 100.0)
    }

    fn drive(&self, speed: f64, forward: bool) -> Drive {
        Drive::power(signed(self.power(speed) as u8, forward)).regulated()
    }

    /// Leaves twice the time that the whole travel takes at this speed.
    async fn deadline(&self, speed: f64) -> Result<Instant, Error> {
        let axis = self.axis;
        let cells = f64::from(axis.last_pin.abs_diff(axis.first_pin)) + 2.0 * axis.end_margin + 1.0;
        let seconds = cells * axis.counts_per_cell / (self.power(speed) / 100.0 * TOP_SPEED);
        Ok(self.nxt.now().await? + Duration::from_secs_f64(2.0 * seconds))
    }
}
