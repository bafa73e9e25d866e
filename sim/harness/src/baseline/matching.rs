//! Matching each new scenario to one in the baseline.

use std::{cmp::Reverse, collections::BTreeMap};

/// A scenario's rig and path.
pub(super) type ScenarioId<'a> = (&'a str, &'a str);

/// Two scenarios match a third equally well. In the messages, "its" refers to the baseline.
#[derive(Debug, thiserror::Error)]
pub(super) enum AmbiguousMatch {
    #[error("{new} could be its {} or its {}", old[0], old[1])]
    TwoOld { new: String, old: [String; 2] },
    #[error("its {old} could be {} or {}", new[0], new[1])]
    TwoNew { old: String, new: [String; 2] },
}

/// Returns, for each new scenario, the index of its match among the old ones.
///
/// Paths with the longest common ending are matched first, since the two runs may have started from
/// different folders. No old scenario is used twice. If each side has only one scenario, they match
/// whatever their names.
pub(super) fn pair(
    new: &[ScenarioId],
    old: &[ScenarioId],
) -> Result<Vec<Option<usize>>, AmbiguousMatch> {
    let mut by_file_name = BTreeMap::<_, Vec<usize>>::new();
    let are_alone = new.len() == 1 && old.len() == 1;
    let group = |&(rig, path): &ScenarioId| {
        (rig.to_lowercase(), parts(path).next().filter(|_| !are_alone).map(str::to_owned))
    };
    for (place, scenario) in old.iter().enumerate() {
        by_file_name.entry(group(scenario)).or_default().push(place);
    }
    let mut by_similarity = BTreeMap::<_, Vec<_>>::new();
    for (index, scenario) in new.iter().enumerate() {
        for &place in by_file_name.get(&group(scenario)).into_iter().flatten() {
            by_similarity
                .entry(Reverse(similarity(scenario.1, old[place].1)))
                .or_default()
                .push((index, place));
        }
    }
    let (mut places, mut matched_by) = (vec![None; new.len()], vec![None; old.len()]);
    for mut pairs in by_similarity.into_values() {
        pairs.retain(|&(index, place)| places[index].is_none() && matched_by[place].is_none());
        for (index, place) in pairs {
            let (name, old_name) = (new[index].1, old[place].1);
            match (places[index], matched_by[place]) {
                (Some(other), _) if other != place => {
                    let (_, other): ScenarioId = old[other];
                    return Err(AmbiguousMatch::TwoOld {
                        new: name.to_owned(),
                        old: [other, old_name].map(str::to_owned),
                    });
                }
                (_, Some(other)) if other != name => {
                    return Err(AmbiguousMatch::TwoNew {
                        old: old_name.to_owned(),
                        new: [other, name].map(str::to_owned),
                    });
                }
                _ => (places[index], matched_by[place]) = (Some(place), Some(name)),
            }
        }
    }
    Ok(places)
}

/// Ranks a match: identical text is best, then an equivalent path, then the longest common ending.
fn similarity(path: &str, other: &str) -> (bool, bool, usize) {
    let common = parts(path).zip(parts(other)).take_while(|(part, other)| part == other);
    (path == other, is_same_path(path, other), common.count())
}

pub(super) fn is_same_path(path: &str, other: &str) -> bool {
    parts(path).eq(parts(other))
}

/// The components of a path, last first. Both kinds of slash count, since the report may come from
/// another system.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(new: &str, old: &str) -> Result<Vec<Option<usize>>, AmbiguousMatch> {
        let [new, old] = [new, old]
            .map(|paths| paths.split(' ').map(|path| ("gantry", path)).collect::<Vec<_>>());
        pair(&new, &old)
    }

    #[test]
    fn the_paths_that_end_most_alike_go_together() {
        for (new, old, places) in [
            ("worn/a a", "./a b", &[None, Some(0)][..]),
            ("v2/s/a v2/s/worn/a", "v1/s/worn/a v1/s/a", &[Some(1), Some(0)]),
            ("/home/me/s/a /home/me/s/b", "C:\\ci\\s\\b C:\\ci\\s\\a", &[Some(1), Some(0)]),
            ("scenarios/gantry/a", "built-in/gantry/b built-in/gantry/a", &[Some(1)]),
            ("a a", "a b", &[Some(0), Some(0)]),
            ("renamed", "a", &[Some(0)]),
            ("renamed", "a b", &[None]),
        ] {
            assert_eq!(paired(new, old).unwrap(), places, "{new}");
        }
        assert_eq!(pair(&[("gantry", "a")], &[("console", "a")]).unwrap(), [None]);
    }

    #[test]
    fn a_tie_is_an_error() {
        assert_eq!(
            paired("x/a", "y/a z/a").unwrap_err().to_string(),
            "x/a could be its y/a or its z/a"
        );
        assert_eq!(
            paired("y/a z/a", "x/a").unwrap_err().to_string(),
            "its x/a could be y/a or z/a"
        );
    }
}
