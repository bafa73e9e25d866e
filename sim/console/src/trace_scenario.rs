//! Making a scenario from a trace alone.

use std::path::Path;

use boardbench_config::{Node, ScenarioError, Value};
use boardbench_core::{Loader, Scenario};

/// Makes a scenario that only plays back a trace of a console. Each of `pins` is a pin and its
/// signal, such as `("a0", "D3")`, and overrides the file `pin_map`.
pub fn load_trace(
    loader: &Loader,
    trace: &Path,
    pin_map: Option<&Path>,
    pins: &[(String, String)],
) -> Result<Scenario, ScenarioError> {
    let plain = |text: &str| Node::plain("", Value::Text(text.to_owned()));
    let table = |entries: Vec<(&str, Node)>| {
        let entries = entries.into_iter().map(|(key, node)| (key.to_owned(), node));
        Node::table(Default::default(), entries)
    };
    let name = trace.display().to_string();
    // A name with no dot or slash would be taken for a built-in program's.
    let program = if name.contains('.') { trace.to_owned() } else { Path::new(".").join(trace) };
    let pins = pins
        .iter()
        .map(|(pin, signal)| (pin.as_str(), Node::plain(pin, Value::Untyped(signal.clone()))));
    let mut firmware =
        vec![("program", plain(&program.to_string_lossy())), ("pins", table(pins.collect()))];
    firmware.extend(pin_map.map(|path| ("pin_map", plain(&path.to_string_lossy()))));
    loader.read(&name, table(vec![("rig", plain("console")), ("firmware", table(firmware))]))
}
