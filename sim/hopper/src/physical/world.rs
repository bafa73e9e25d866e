//! The hopper's bodies in a headless Bevy app, stepped one tick at a time.
//!
//! Rapier works here in centimetres and grams, which suit its tolerances. Lengths cross this
//! module's border in millimetres, and angles in radians, clockwise from the vane's rest position.

use std::f64::consts::TAU;

use bevy::{prelude::*, transform::systems::StaticTransformOptimizations};
use bevy_rapier2d::{
    plugin::RapierContextInitialization,
    prelude::*,
    rapier::dynamics::{IntegrationParameters, SpringCoefficients},
};

use crate::HopperSettings;
use crate::geometry::{Geometry, Outline, Point};

/// The length of a physics tick, in seconds.
pub(crate) const TICK: f64 = 0.005;
const SOLVER_SUBSTEPS: usize = 4;

const MM_PER_UNIT: f64 = 10.0;
const GRAVITY: f32 = 981.0;
/// One g cm2/s2, in N m.
const TORQUE_UNIT: f64 = 1e-7;
/// The speed below which a ball counts as still, in cm/s.
const STILL_SPEED: f32 = 0.5;

/// The most that the vane's tip pushes with, in ball weights, in a hopper for up to 15 balls; a
/// larger one gets more in proportion. The motor could push with thousands, which would squeeze
/// balls through the solver's contacts. Friction grows with the force, so a wedge that holds at
/// this force holds at any.
const VANE_PUSH_MAX: f32 = 100.0;
/// The vane's mass, in ball masses. The solver converges slowly between bodies that differ much
/// more.
const VANE_MASS: f32 = 10.0;
/// The gain of the axle's motor. It is high enough to make the motor a pure speed source, up to its
/// torque limit.
const AXLE_GAIN: f32 = 1e6;
/// The damping of a ball's spin, in 1/s. It stands in for rolling resistance.
const SPIN_DAMPING: f32 = 2.0;

const BALLS: Group = Group::GROUP_1;
const MACHINE: Group = Group::GROUP_2;
const JAM_BAR: Group = Group::GROUP_3;

/// What a ball can touch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touches {
    Everything,
    AllButTheJamBar,
    /// It is slipping out beside the vane, off the plane of the other bodies.
    Nothing,
}

impl Touches {
    fn groups(self) -> CollisionGroups {
        let others = match self {
            Self::Everything => BALLS | MACHINE | JAM_BAR,
            Self::AllButTheJamBar => BALLS | MACHINE,
            Self::Nothing => Group::NONE,
        };
        CollisionGroups::new(BALLS, others)
    }
}

pub(crate) struct HopperWorld {
    app: App,
    context: Entity,
    vane: Entity,
    vane_angle: f64,
    /// The balls in the order of pouring, since Bevy does not guarantee the order of a query.
    balls: Vec<(Entity, Touches)>,
    ball: BallBundle,
    jam_bar: Option<Entity>,
    wall_surface: (Friction, Restitution),
}

#[derive(Bundle, Clone)]
struct BallBundle {
    collider: Collider,
    mass: ColliderMassProperties,
    friction: Friction,
    restitution: Restitution,
    groups: CollisionGroups,
    damping: Damping,
    velocity: Velocity,
    sleeping: Sleeping,
}

impl HopperWorld {
    /// Creates the walls and the vane at rest, with no balls.
    pub(crate) fn new(settings: &HopperSettings, geometry: &Geometry) -> Self {
        let mut app = physics_app();
        let restitution = Restitution::coefficient(settings.restitution as f32);
        let wall_surface = (Friction::coefficient(settings.wall_friction as f32), restitution);
        let surface = (wall_surface, CollisionGroups::new(MACHINE, BALLS));
        let world = app.world_mut();
        for wall in &geometry.walls {
            world.spawn((solid(wall), surface, Transform::default()));
        }

        let ball_mass = settings.ball_mass.0 as f32;
        let reach = (settings.vane_radius.0 / MM_PER_UNIT) as f32;
        let push = VANE_PUSH_MAX * (f32::from(settings.capacity) / 15.0).max(1.0);
        let axle = RevoluteJointBuilder::new()
            .motor_velocity(0.0, AXLE_GAIN)
            .motor_max_force(push * ball_mass * GRAVITY * reach);
        let frame = world.spawn((RigidBody::Fixed, Transform::default())).id();
        let bars = geometry.vane.iter().map(|bar| (Vec2::ZERO, 0.0, solid(bar)));
        let vane = world
            .spawn((
                RigidBody::Dynamic,
                Collider::compound(bars.collect()),
                ColliderMassProperties::Mass(VANE_MASS * ball_mass),
                surface,
                ImpulseJoint::new(frame, axle),
                GravityScale(0.0),
                Sleeping::disabled(),
                Transform::default(),
            ))
            .id();

        let ball = BallBundle {
            collider: Collider::ball((geometry.ball_radius / MM_PER_UNIT) as f32),
            mass: ColliderMassProperties::Mass(ball_mass),
            friction: Friction::coefficient(settings.friction as f32),
            restitution,
            groups: Touches::Everything.groups(),
            damping: Damping { linear_damping: 0.0, angular_damping: SPIN_DAMPING },
            velocity: Velocity::zero(),
            // A sleeping arch would ignore the vane. The whole world is paused instead.
            sleeping: Sleeping::disabled(),
        };
        app.update();
        let mut contexts = app.world_mut().query_filtered::<Entity, With<RapierContextJoints>>();
        let context = contexts.single(app.world()).expect("the plugin makes one context");
        let balls = Vec::new();
        Self { app, context, vane, vane_angle: 0.0, balls, ball, jam_bar: None, wall_surface }
    }

    pub(crate) fn add_ball(&mut self, centre: Point) {
        let place = Transform::from_translation(to_world(centre).extend(0.0));
        let ball = self.app.world_mut().spawn((RigidBody::Dynamic, self.ball.clone(), place));
        self.balls.push((ball.id(), Touches::Everything));
    }

    /// Removes the balls that `chosen` picks, and counts them.
    pub(crate) fn remove_balls(&mut self, chosen: impl Fn(Point, Touches) -> bool) -> u8 {
        let world = self.app.world_mut();
        let before = self.balls.len();
        self.balls.retain(|&(ball, touches)| {
            !(chosen(centre(world, ball), touches) && world.despawn(ball))
        });
        (before - self.balls.len()) as u8
    }

    /// Changes what each ball touches to what `choose` says, given its centre and what it touches
    /// now.
    pub(crate) fn set_touches(&mut self, choose: impl Fn(Point, Touches) -> Touches) {
        let world = self.app.world_mut();
        for (ball, touches) in &mut self.balls {
            let chosen = choose(centre(world, *ball), *touches);
            if std::mem::replace(touches, chosen) != chosen {
                world.entity_mut(*ball).insert(chosen.groups());
            }
        }
    }

    pub(crate) fn balls(&self) -> impl ExactSizeIterator<Item = (Point, Touches)> {
        self.balls.iter().map(|&(ball, touches)| (centre(self.app.world(), ball), touches))
    }

    pub(crate) fn ball_centres(&self) -> impl ExactSizeIterator<Item = Point> {
        self.balls().map(|(centre, _)| centre)
    }

    pub(crate) fn balls_are_still(&self) -> bool {
        let velocity = |&(ball, _)| self.app.world().get::<Velocity>(ball);
        self.balls.iter().filter_map(velocity).all(|v| v.linear.length() < STILL_SPEED)
    }

    /// Adds the jam bar, `depth` below this outline. Like the ramp, it lets the vane through.
    pub(crate) fn add_jam_bar(&mut self, outline: &Outline, depth: f64) {
        let bar = self.app.world_mut().spawn((
            RigidBody::KinematicVelocityBased,
            solid(outline),
            self.wall_surface,
            CollisionGroups::new(JAM_BAR, BALLS),
            Velocity::zero(),
            Sleeping::disabled(),
            Transform::from_translation(to_world([0.0, -depth]).extend(0.0)),
        ));
        self.jam_bar = Some(bar.id());
    }

    pub(crate) fn remove_jam_bar(&mut self) {
        if let Some(bar) = self.jam_bar.take() {
            self.app.world_mut().despawn(bar);
        }
    }

    /// How far the jam bar is from its outline, if there is one.
    pub(crate) fn jam_bar_offset(&self) -> Option<Point> {
        self.jam_bar.map(|bar| centre(self.app.world(), bar))
    }

    /// Sets the jam bar's velocity, in mm/s.
    pub(crate) fn drive_jam_bar(&mut self, velocity: Point) {
        if let Some(bar) = self.jam_bar {
            self.app.world_mut().entity_mut(bar).insert(Velocity::linear(to_world(velocity)));
        }
    }

    pub(crate) fn vane_angle(&self) -> f64 {
        self.vane_angle
    }

    /// The clockwise torque in N m with which the axle drove the vane as the last tick ended.
    pub(crate) fn axle_torque(&self) -> f64 {
        let world = self.app.world();
        let impulse = || {
            let handle = world.get::<RapierImpulseJointHandle>(self.vane)?.0;
            let axle =
                world.get::<RapierContextJoints>(self.context)?.impulse_joints.get(handle)?;
            Some(axle.data.motor(JointAxis::AngX)?.impulse)
        };
        let substep = TICK / SOLVER_SUBSTEPS as f64;
        f64::from(impulse().expect("the axle has a motor")) / substep * TORQUE_UNIT
    }

    /// Advances by one [`TICK`], driving the vane at `speed` rad/s as far as the balls let it.
    pub(crate) fn tick(&mut self, speed: f64) {
        let world = self.app.world_mut();
        let mut axle = world.get_mut::<ImpulseJoint>(self.vane).expect("the vane has an axle");
        axle.data.as_mut().set_motor_velocity(JointAxis::AngX, -speed as f32, AXLE_GAIN);
        // Rapier's systems are all in this schedule; a whole `update` would add only overhead.
        world.run_schedule(PostUpdate);
        world.clear_trackers();

        let turn = world.get::<Transform>(self.vane).expect("the vane has a place").rotation;
        let change = -2.0 * libm::atan2(turn.z.into(), turn.w.into()) - self.vane_angle;
        self.vane_angle += libm::remainder(change, TAU);
    }
}

fn physics_app() -> App {
    // Rapier's default contacts are so soft that the vane would press a ball into the wall.
    let contact = SpringCoefficients::new(500.0, 10.0);
    let integration_parameters = IntegrationParameters {
        contact_softness: contact,
        static_contact_softness: contact,
        num_solver_iterations: SOLVER_SUBSTEPS,
        // Contacts are found 2 mm ahead, which with thick walls makes swept tests needless.
        normalized_prediction_distance: 0.2,
        max_ccd_substeps: 0,
        normalized_max_corrective_velocity: 20.0,
        // A reused contact may be half a millimetre stale, which is enough to decide a wedge.
        contact_recycling: false,
        ..default()
    };
    let rapier_configuration =
        RapierConfiguration { gravity: Vec2::NEG_Y * GRAVITY, ..RapierConfiguration::new(1.0) };
    let context = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters,
        rapier_configuration,
    };
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(context),
    ))
    .init_resource::<Time>()
    .init_resource::<StaticTransformOptimizations>()
    .insert_resource(TimestepMode::Fixed { dt: TICK as f32, substeps: 1 });
    app.finish();
    app.cleanup();
    app
}

fn to_world(point: Point) -> Vec2 {
    Vec2::from_array(point.map(|mm| (mm / MM_PER_UNIT) as f32))
}

fn centre(world: &World, body: Entity) -> Point {
    let place = world.get::<Transform>(body).expect("a body has a place").translation;
    [place.x, place.y].map(|units| f64::from(units) * MM_PER_UNIT)
}

fn solid(outline: &Outline) -> Collider {
    Collider::convex_hull(&outline.map(to_world)).expect("an outline encloses an area")
}
