//! Both models, turned by a stand-in for the robot.

mod cues;
mod dropper;
mod rates;
mod strokes;
mod tally;
