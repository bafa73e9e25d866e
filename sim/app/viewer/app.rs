//! The Bevy application. Bevy draws the machines as a 2D mesh, and egui draws the panels over it.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::NoFrustumCulling,
    core_pipeline::tonemapping::Tonemapping,
    log::{LogPlugin, tracing_subscriber::fmt},
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::{HAS_OPENED, canvas::Canvas, state::Viewer, theme};
use crate::viewing::SIZE_MIN;
use boardbench_draw::palette;

/// How often a paused window checks its files for changes.
const IDLE_FRAME: Duration = Duration::from_millis(100);

#[derive(Resource)]
struct Backdrop(Handle<Mesh>);

pub(super) fn new(viewer: Viewer, [width, height]: [u32; 2], is_exact: bool) -> App {
    let mut resolution = WindowResolution::new(width, height);
    resolution.set_scale_factor_override(is_exact.then_some(1.0));
    let [min_width, min_height] = SIZE_MIN.map(|side| side as f32);
    let window = Window {
        title: "boardbench".to_owned(),
        resolution,
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    // Logging is off unless `RUST_LOG` is set. Bevy's own writer would send colour down a pipe.
    let log = LogPlugin {
        filter: "off".to_owned(),
        fmt_layer: |_| Some(Box::new(fmt::Layer::default().with_writer(anstream::stderr))),
        ..default()
    };
    let [red, green, blue, _] = palette::BACKGROUND;
    let mut app = App::new();
    app.add_plugins((plugins.set(log), EguiPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_non_send(viewer)
        // This order makes the mesh and the panels of one frame show the same moment.
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.before(AssetEventSystems))
        .add_systems(Startup, set_up)
        .add_systems(EguiPrimaryContextPass, show);
    app
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    // The mesh has soft edges of its own, and its colours must reach the screen as they are.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
    let mesh = meshes.add(Canvas::default().mesh(1.0, Vec2::ZERO));
    commands.spawn((
        Mesh2d(mesh.clone()),
        MeshMaterial2d(materials.add(ColorMaterial::default())),
        NoFrustumCulling,
    ));
    commands.insert_resource(Backdrop(mesh));
}

fn show(
    mut contexts: EguiContexts,
    mut viewer: NonSendMut<Viewer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut pace: ResMut<WinitSettings>,
    backdrop: Res<Backdrop>,
    time: Res<Time<Real>>,
    window: Single<&Window>,
) -> Result {
    HAS_OPENED.store(true, Relaxed);
    let context = contexts.ctx_mut()?;
    theme::apply(context, window.size().into());
    let canvas = viewer.frame(context, time.delta());
    let scale = context.pixels_per_point() / window.scale_factor();
    meshes.insert(&backdrop.0, canvas.mesh(scale, window.size()))?;
    let mode =
        if viewer.is_at_rest() { UpdateMode::reactive(IDLE_FRAME) } else { UpdateMode::Continuous };
    (pace.focused_mode, pace.unfocused_mode) = (mode, mode);
    Ok(())
}
