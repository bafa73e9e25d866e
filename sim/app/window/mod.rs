//! The window. Bevy draws the machines as a 2D mesh, and egui the panels over it.

mod acts;
mod bar;
mod console;
mod faults;
mod gantry;
mod launcher;
mod log;
mod playback;
mod plots;
mod program;
mod saving;
mod scene;
mod session;
mod settings;
mod side;
mod stage;
mod strip;
mod theme;
mod timeline;
mod viewer;

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::NoFrustumCulling,
    core_pipeline::tonemapping::Tonemapping,
    log::{LogPlugin, tracing_subscriber::fmt},
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::{WindowResizeConstraints, WindowResolution},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use self::viewer::Viewer;
use crate::{
    draw::{palette, raster},
    output::Destination,
    view::{Args, Opened, WITHOUT_A_WINDOW},
};

/// Frames for the panels to find their sizes, and the shaders to compile.
const FRAMES_BEFORE_A_SCREENSHOT: u32 = 8;
/// How often a paused window looks at its files.
const IDLE_FRAME: Duration = Duration::from_millis(100);

static HAS_OPENED: AtomicBool = AtomicBool::new(false);

#[derive(Resource)]
struct Backdrop(Handle<Mesh>);

pub(crate) fn open(
    args: Args,
    first: Option<Opened>,
    ghost: Option<Opened>,
    screenshot: Option<Destination>,
) -> io::Result<()> {
    let cannot = |cause: &str| {
        io::Error::other(format!("cannot open a window: {cause}. {WITHOUT_A_WINDOW}"))
    };
    if cfg!(all(unix, not(target_os = "macos")))
        && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty())
    {
        return Err(cannot("there is no display (DISPLAY is not set)"));
    }
    let viewer = Viewer::new(&args, first, ghost).map_err(io::Error::other)?;
    let saved = Arc::new(OnceLock::new());
    let run = || {
        let mut app = app(viewer, args.size.unwrap_or([1280, 720]), screenshot.is_some());
        if let Some(place) = screenshot {
            take_screenshot(&mut app, place, saved.clone());
        }
        app.run()
    };
    match catch_failure_to_open(run) {
        Err(cause) if cause.contains("GPU") || cause.contains("adapter") => {
            Err(cannot("no graphics adapter was found"))
        }
        Err(cause) if cause.contains("event loop") => {
            Err(cannot("the display does not answer, or its libraries are missing"))
        }
        Err(cause) => Err(cannot(cause.lines().next().unwrap_or_default())),
        Ok(AppExit::Error(_)) => {
            Err(io::Error::other(format!("the window failed. {WITHOUT_A_WINDOW}")))
        }
        Ok(AppExit::Success) => {
            saved.get().cloned().flatten().map_or(Ok(()), |why: String| Err(io::Error::other(why)))
        }
    }
}

/// Bevy has no other way to say that it found no display or no adapter than to panic.
fn catch_failure_to_open(run: impl FnOnce() -> AppExit) -> Result<AppExit, String> {
    static CAUSE: OnceLock<String> = OnceLock::new();
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| match HAS_OPENED.load(Relaxed) {
        true => usual(info),
        false => drop(CAUSE.get_or_init(|| info.payload_as_str().unwrap_or_default().to_owned())),
    }));
    panic::catch_unwind(AssertUnwindSafe(run))
        .map_err(|payload| CAUSE.get().cloned().unwrap_or_else(|| panic::resume_unwind(payload)))
}

fn app(viewer: Viewer, [width, height]: [u32; 2], is_exact: bool) -> App {
    let mut resolution = WindowResolution::new(width, height);
    resolution.set_scale_factor_override(is_exact.then_some(1.0));
    let window = Window {
        title: "boardbench".to_owned(),
        resolution,
        resize_constraints: WindowResizeConstraints {
            min_width: 1000.0,
            min_height: 600.0,
            ..default()
        },
        ..default()
    };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    // `RUST_LOG` turns it on. Bevy's own writer would send colour down a pipe.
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
        // So that the mesh and the panels of one frame show the same moment.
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
    let mesh = meshes.add(stage::Stage::default().mesh(1.0, Vec2::ZERO));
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
    let stage = viewer.frame(context, time.delta());
    let scale = context.pixels_per_point() / window.scale_factor();
    meshes.insert(&backdrop.0, stage.mesh(scale, window.size()))?;
    let mode =
        if viewer.is_at_rest() { UpdateMode::reactive(IDLE_FRAME) } else { UpdateMode::Continuous };
    (pace.focused_mode, pace.unfocused_mode) = (mode, mode);
    Ok(())
}

/// `saved` gets the error, if there is one.
fn take_screenshot(app: &mut App, place: Destination, saved: Arc<OnceLock<Option<String>>>) {
    app.add_observer(move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let save = || {
            let image =
                captured.image.clone().try_into_dynamic().map_err(io::Error::other)?.into_rgba8();
            let image = raster::Image { size: image.dimensions().into(), pixels: image.into_raw() };
            place.write(|out| image.write_png(out))
        };
        saved.get_or_init(|| save().err().map(|error| error.to_string()));
        exit.write(AppExit::Success);
    });
    app.add_systems(Update, |mut commands: Commands, mut frames: Local<u32>| {
        *frames += 1;
        if *frames == FRAMES_BEFORE_A_SCREENSHOT {
            commands.spawn(Screenshot::primary_window());
        }
    });
}
