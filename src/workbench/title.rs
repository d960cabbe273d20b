//! A name for some files, from what they hold.

use itertools::Itertools;

use crate::base::words;
use crate::input::File;

/// The kinds that say most about an input come first.
const KINDS: [&str; 4] = ["Fleet", "Cluster", "GameServerAllocationPolicy", "Deployment"];
const NAMED: usize = 3;

/// "Fleet arena", or "Policies eu, us and asia". None without any object.
pub fn title(files: &[File]) -> Option<String> {
    let objects = || files.iter().flat_map(|file| file.objects.iter()).filter(|object| object.is_listed());
    let rank = |kind: &str| KINDS.iter().position(|known| *known == kind).unwrap_or(KINDS.len());
    let kind = &objects().min_by_key(|object| rank(&object.id.kind))?.id.kind;
    let own = objects().filter(|object| object.id.kind == *kind);
    let names: Vec<&str> = own.map(|object| words::name(&object.id.name)).unique().collect();
    let noun = kind.replace("GameServerAllocationPolicy", "Policy");
    let plural = plural(&noun);
    Some(match names[..] {
        [name] => format!("{noun} {name}"),
        _ if names.len() <= NAMED => format!("{plural} {}", words::and(names)),
        _ => format!("{plural} {} and {} more", names[..NAMED - 1].join(", "), words::number(names.len() + 1 - NAMED)),
    })
}

fn plural(kind: &str) -> String {
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if kind.ends_with("ss") => format!("{kind}es"),
        _ => format!("{kind}s"),
    }
}
