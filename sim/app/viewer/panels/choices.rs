//! The names that a setting can take, for its menu.

use std::sync::LazyLock;

use serde_json::Value;

use crate::viewer::session::Session;

static SCHEMA: LazyLock<Value> = LazyLock::new(boardbench_harness::Scenario::schema);

/// Lists the names that the dotted `key` can take in the session's scenario.
pub(super) fn choices(session: &Session, key: &str) -> Vec<String> {
    let mut names = Vec::new();
    collect_names(&SCHEMA, &key.split('.').collect::<Vec<_>>(), &mut names);
    // The schema merges all rigs and programs, so some of its names are not for this scenario.
    names.retain(|name| session.load(Some(&format!("{key}={name}"))).is_ok());
    names
}

/// Adds each `const` that the schema allows at `path`, once.
fn collect_names(schema: &Value, path: &[&str], names: &mut Vec<String>) {
    if let Some((key, rest)) = path.split_first() {
        if let Some(property) = schema["properties"].get(key) {
            collect_names(property, rest, names);
        }
    } else if let Some(name) = schema["const"].as_str()
        && !names.iter().any(|known| known == name)
    {
        names.push(name.to_owned());
    }
    for alternative in schema["anyOf"].as_array().into_iter().flatten() {
        collect_names(alternative, path, names);
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::viewer::session::tests::open;

    #[test]
    fn a_menu_offers_only_the_names_of_its_own_rig() {
        let session = open(Path::new("built-in/console/whole-game.toml"), false);
        assert_eq!(choices(&session, "firmware.set.scan"), ["row", "dot"]);
        assert_eq!(choices(&session, "hardware.preset"), ["ideal", "nominal", "worn"]);
        assert!(choices(&session, "hardware.supply.voltage").is_empty());
    }
}
