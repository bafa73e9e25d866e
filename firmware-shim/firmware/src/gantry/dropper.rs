//! Turning the vane. Nothing checks that a ball came out.

use boardbench_hal::{
    Instant,
    nxt::{Backend, Condition, Drive, Error, Nxt},
};
use serde::{Deserialize, Serialize};

use super::{Settings, settings::signed};

/// How the vane is turned to release a ball.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dropper {
    /// A stroke forward and a stroke back, which also stirs the balls.
    OutAndBack,
    /// A stroke forward only, on to the next arm of the cross. It takes half the time, and on the
    /// physical hopper leaves some pockets empty.
    Forward,
}

pub(super) async fn prepare(nxt: &Nxt<impl Backend>, settings: &Settings) -> Result<(), Error> {
    stroke(nxt, settings, false).await
}

pub(super) async fn release(nxt: &Nxt<impl Backend>, settings: &Settings) -> Result<(), Error> {
    stroke(nxt, settings, true).await?;
    if settings.dropper == Dropper::OutAndBack {
        stroke(nxt, settings, false).await?;
    }
    nxt.sleep(settings.dropper_pause.duration()).await
}

async fn stroke(nxt: &Nxt<impl Backend>, settings: &Settings, forward: bool) -> Result<(), Error> {
    let build = &settings.build;
    let power = signed(settings.dropper_power, forward != build.dropper_reversed);
    let drive = Drive::power(power).regulated().counts(settings.dropper_counts.into());
    nxt.drive(build.dropper, drive).await?;
    nxt.wait_until(Condition::Arrived(build.dropper), Instant::NEVER).await.map(drop)
}
