//! A name for some files, from what they hold.

use itertools::Itertools;

use crate::base::words;
use crate::input::File;

/// The kinds that say most about an input come first, each with what to call several of them.
const KINDS: [(&str, &str); 4] = [
    ("Fleet", "Fleets"),
    ("Cluster", "Clusters"),
    ("GameServerAllocationPolicy", "Policies"),
    ("Deployment", "Deployments"),
];
const NAMED: usize = 3;

/// "Fleet arena", or "Policies eu, us and asia". None without any object.
pub fn title(files: &[File]) -> Option<String> {
    let objects = || files.iter().flat_map(|file| file.objects.iter()).filter(|object| object.is_manifest());
    let rank = |kind: &str| KINDS.iter().position(|(known, _)| *known == kind).unwrap_or(KINDS.len());
    let kind = &objects().min_by_key(|object| rank(&object.id.kind))?.id.kind;
    let own = objects().filter(|object| object.id.kind == *kind);
    let names: Vec<&str> = own.map(|object| words::name(&object.id.name)).unique().collect();
    let plural = KINDS.get(rank(kind)).map_or(format!("{kind}s"), |(_, plural)| (*plural).to_owned());
    Some(match names[..] {
        [name] => format!("{} {name}", kind.replace("GameServerAllocationPolicy", "Policy")),
        _ if names.len() <= NAMED => format!("{plural} {}", words::and(names)),
        _ => format!("{plural} {} and {} more", names[..NAMED - 1].join(", "), words::number(names.len() + 1 - NAMED)),
    })
}
