//! Which of a baseline's scenarios each new one goes with.

use std::{cmp::Reverse, collections::BTreeMap};

/// A scenario's rig and path.
pub(super) type Known<'a> = (&'a str, &'a str);

/// For each new scenario, its place among the old. The paths that end most alike go together first,
/// since they may have been run from another folder, and no old one is used twice. If each side has
/// just one, they go together whatever their names.
pub(super) fn pair(new: &[Known], old: &[Known]) -> Result<Vec<Option<usize>>, String> {
    let mut by_file_name = BTreeMap::<_, Vec<usize>>::new();
    let are_alone = new.len() == 1 && old.len() == 1;
    let group = |&(rig, path): &Known| {
        (rig.to_lowercase(), parts(path).next().filter(|_| !are_alone).map(str::to_owned))
    };
    for (place, one) in old.iter().enumerate() {
        by_file_name.entry(group(one)).or_default().push(place);
    }
    let mut by_likeness = BTreeMap::<_, Vec<_>>::new();
    for (index, one) in new.iter().enumerate() {
        for &place in by_file_name.get(&group(one)).into_iter().flatten() {
            by_likeness
                .entry(Reverse(likeness(one.1, old[place].1)))
                .or_default()
                .push((index, place));
        }
    }
    let (mut places, mut takers) = (vec![None; new.len()], vec![None; old.len()]);
    for mut pairs in by_likeness.into_values() {
        pairs.retain(|&(index, place)| places[index].is_none() && takers[place].is_none());
        for (index, place) in pairs {
            let (name, old_name) = (new[index].1, old[place].1);
            match (places[index], takers[place]) {
                (Some(other), _) if other != place => {
                    let (_, other): Known = old[other];
                    return Err(format!("{name} could be its {other} or its {old_name}"));
                }
                (_, Some(other)) if other != name => {
                    return Err(format!("its {old_name} could be {other} or {name}"));
                }
                _ => (places[index], takers[place]) = (Some(place), Some(name)),
            }
        }
    }
    Ok(places)
}

/// The same text ranks first, then the same path, then the most parts alike at the end.
fn likeness(one: &str, other: &str) -> (bool, bool, usize) {
    let alike = parts(one).zip(parts(other)).take_while(|(one, other)| one == other);
    (one == other, is_same_path(one, other), alike.count())
}

pub(super) fn is_same_path(one: &str, other: &str) -> bool {
    parts(one).eq(parts(other))
}

/// Last first, and with either slash, since the report may come from another system.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(new: &str, old: &str) -> Result<Vec<Option<usize>>, String> {
        let [new, old] =
            [new, old].map(|paths| Vec::from_iter(paths.split(' ').map(|path| ("gantry", path))));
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
        assert_eq!(paired("x/a", "y/a z/a").unwrap_err(), "x/a could be its y/a or its z/a");
        assert_eq!(paired("y/a z/a", "x/a").unwrap_err(), "its x/a could be y/a or z/a");
    }
}
