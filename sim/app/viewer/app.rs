//! The Bevy application. Bevy draws the machines as 2D meshes, and egui draws the panels over them.

use std::{sync::atomic::Ordering::Relaxed, thread, time::Duration};

use bevy::{
    asset::AssetEventSystems,
    camera::{
        ScalingMode, Viewport,
        visibility::{NoFrustumCulling, RenderLayers},
    },
    core_pipeline::tonemapping::Tonemapping,
    log::{LogPlugin, tracing_subscriber::fmt},
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiInput, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet,
    EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use boardbench_draw::palette;

use super::{
    HAS_OPENED,
    canvas::{Canvas, Layer},
    state::Viewer,
    theme,
};
use crate::viewing::SIZE_MIN;

/// The time between frames while there is only work in the background, and between two looks at
/// the scenario's files.
const SLOW_FRAME: Duration = Duration::from_millis(100);
/// How long the window stays awake after an input, so that a tooltip can appear.
const AWAKE_SECONDS: f64 = 1.0;
/// The time between frames once it sleeps. An input or a saved file wakes it sooner.
const SLEEP: Duration = Duration::from_secs(3600);

/// A camera, with the layer that it shows and that layer's mesh.
#[derive(Component)]
struct LayerCamera(usize, Handle<Mesh>);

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
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .insert_non_send(viewer)
        // This order makes the meshes, the cameras and the panels of one frame agree.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::EndPass
                .before(AssetEventSystems)
                .before(bevy::camera::CameraUpdateSystems)
                .before(TransformSystems::Propagate),
        )
        .add_systems(Startup, (add_cameras, watch_files))
        .add_systems(
            PreUpdate,
            drop_repeated_modifiers
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, show);
    app
}

/// The first camera shows the machine in its own panel. The second shows the other drawings, and
/// then the panels.
fn add_cameras(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let material = materials.add(ColorMaterial::default());
    for (index, clear_color) in
        [ClearColorConfig::Default, ClearColorConfig::None].into_iter().enumerate()
    {
        let (mesh, layer) = (meshes.add(Layer::default().mesh(1.0)), RenderLayers::layer(index));
        commands.spawn((
            Mesh2d(mesh.clone()),
            MeshMaterial2d(material.clone()),
            NoFrustumCulling,
            layer.clone(),
        ));
        let camera = Camera { order: index as isize, clear_color, ..default() };
        // The meshes have soft edges of their own, and their colours must reach the screen as they are.
        let mut camera = commands.spawn((
            Camera2d,
            camera,
            Msaa::Off,
            Tonemapping::None,
            layer,
            LayerCamera(index, mesh),
        ));
        if index == 1 {
            camera.insert(PrimaryEguiContext);
        }
    }
}

fn watch_files(viewer: NonSend<Viewer>, event_loop: Res<EventLoopProxyWrapper>) {
    let (watched, event_loop) = (viewer.watched.clone(), (**event_loop).clone());
    thread::spawn(move || {
        while !watched.has_changed() || event_loop.send_event(WinitUserEvent::WakeUp).is_ok() {
            thread::sleep(SLOW_FRAME);
        }
    });
}

/// `bevy_egui` reports the modifier keys in every frame, and egui asks for another frame after any
/// event. So the window would never rest.
fn drop_repeated_modifiers(mut input: Single<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    input.0.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *last, *now) != *now,
        _ => true,
    });
}

#[expect(clippy::too_many_arguments, reason = "a system names what it uses")]
fn show(
    mut contexts: EguiContexts,
    mut viewer: NonSendMut<Viewer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut pace: ResMut<WinitSettings>,
    mut cameras: Query<(&LayerCamera, &mut Camera, &mut Projection, &mut Transform)>,
    mut awake_until: Local<Option<f64>>,
    time: Res<Time<Real>>,
    window: Single<&Window>,
) -> Result {
    HAS_OPENED.store(true, Relaxed);
    let context = contexts.ctx_mut()?;
    theme::apply(context, window.size().into());
    let Canvas { machine, others } = viewer.frame(context, time.delta());
    let pixels_per_point = context.pixels_per_point();
    for (LayerCamera(index, mesh), mut camera, mut projection, mut transform) in &mut cameras {
        let layer = [&machine, &others][*index];
        meshes.insert(mesh, layer.mesh(pixels_per_point))?;
        let [from, to] = [layer.area.min, layer.area.max].map(|corner| {
            let pixel = (Vec2::new(corner.x, corner.y) * pixels_per_point).round().as_uvec2();
            pixel.min(window.physical_size())
        });
        let (from, to) = if to.cmpgt(from).all() { (from, to) } else { (UVec2::ZERO, UVec2::ONE) };
        camera.viewport = (*index == 0).then(|| Viewport {
            physical_position: from,
            physical_size: to - from,
            ..default()
        });
        let [from, to] = [from, to].map(|pixel| layer.in_world(pixel.as_vec2() / pixels_per_point));
        transform.translation = from.midpoint(to).extend(0.0);
        let [width, height] = (to - from).abs().into();
        let scaling_mode = ScalingMode::Fixed { width, height };
        *projection = Projection::Orthographic(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        });
    }

    let now = time.elapsed_secs_f64();
    if awake_until.is_none() || viewer.is_busy() || context.input(|input| !input.events.is_empty())
    {
        *awake_until = Some(now + AWAKE_SECONDS);
    }
    let mode = match awake_until.is_some_and(|until| now < until) {
        _ if viewer.is_moving() => UpdateMode::Continuous,
        true => UpdateMode::reactive_low_power(SLOW_FRAME),
        false => UpdateMode::reactive_low_power(SLEEP),
    };
    (pace.focused_mode, pace.unfocused_mode) = (mode, mode);
    Ok(())
}
