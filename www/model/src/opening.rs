//! Where files go that the user opens or drops.

use allocsim::File;
use allocsim::workbench::share::FILES;
use allocsim::workbench::words::{self, code};

use crate::document::Document;
use crate::draft::{Draft, Origin};
use crate::history::Gesture;
use crate::messages::{Action, Notice, Placing};
use crate::record::Selection;
use crate::view::View;

fn names<'d>(files: impl IntoIterator<Item = &'d Document>) -> String {
    words::and(files.into_iter().map(|file| code(file.name())))
}

/// Why files of these sizes cannot be opened together, so that none of them need be read.
pub fn refusal(files: &[(String, u64)]) -> Option<String> {
    let limit = format!("past the limit of {} MiB", File::LIMIT >> 20);
    match files {
        [] => Some("There is no YAML or JSON file in that, so nothing was opened.".to_owned()),
        _ if files.len() > FILES => Some(too_many()),
        _ if files.iter().map(|(_, size)| size).sum::<u64>() <= File::LIMIT as u64 => None,
        [(name, _)] => Some(format!("{} is {limit}, and was not opened.", code(name))),
        _ => Some(format!("Together those files are {limit}, and were not opened.")),
    }
}

fn too_many() -> String {
    format!("That would be more than {} files, so none was opened.", words::number(FILES))
}

/// Whether a file that is found in a folder is taken: as with `kubectl apply -R`, but without hidden folders such as
/// `.git`. The path of a folder ends in `/`.
pub fn is_worth_opening(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    (path.ends_with('/') || ["yaml", "yml", "json"].contains(&&*extension))
        && !path.split('/').skip(1).any(|step| step.starts_with('.') || step == "node_modules")
}

/// One step of the draft's history.
pub(crate) fn open(draft: &mut Draft, opened: Vec<Document>, placing: Placing) -> Option<Notice> {
    let open = draft.files().to_vec();
    let is_blank = |file: &Document| open.len() == 1 && file.text().trim().is_empty();
    let has_namesake = |file: &Document, others: &[Document]| others.iter().any(|other| other.name() == file.name());
    let is_compared = draft.baseline().is_some() && placing == Placing::Usual;
    let mut files = match placing {
        Placing::Beside(earlier) => earlier,
        Placing::Usual if draft.origin != Origin::Own && !is_compared => {
            draft.selection = Selection::default();
            Vec::new()
        }
        // New versions of some files leave the rest, such as an export, on both sides.
        Placing::Usual if is_compared && !opened.iter().all(|file| has_namesake(file, &open)) => Vec::new(),
        Placing::Usual => open.iter().filter(|file| !is_blank(file)).cloned().collect(),
    };
    let mut sentences = Vec::new();
    let mut renamed = Vec::new();
    let mut placed = Vec::new();
    for document in &opened {
        match files.iter().position(|file| file.name() == document.name()) {
            Some(at) if is_compared && open.contains(&files[at]) => files[at] = document.clone(),
            Some(at) if files[at].text() == document.text() => {
                sentences.push(format!("{} is open already.", code(document.name())));
            }
            Some(_) => {
                let apart = document.clone().apart_from(&files);
                renamed.push(apart.clone());
                placed.push(apart.name().to_owned());
                files.push(apart);
                continue;
            }
            None => files.push(document.clone()),
        }
        placed.push(document.name().to_owned());
    }
    if files.len() > FILES {
        return Some(Notice::new(too_many()));
    }
    let replaced = names(open.iter().filter(|file| !files.contains(file)));
    draft.set_files(files, Gesture::begin());
    draft.select_file(placed.first()?);

    sentences.truncate(1);
    if !renamed.is_empty() {
        sentences.push(format!("That name is taken, so both files are kept. The new one is {}.", names(&renamed)));
    }
    let empty = names(opened.iter().filter(|file| file.text().trim().is_empty()));
    if !empty.is_empty() {
        sentences.push(format!("There is no text in {empty}."));
    }
    if !is_compared {
        return (!sentences.is_empty()).then(|| Notice::new(sentences.join(" ")));
    }
    draft.selection.view = Some(View::Compare.name().to_owned());
    sentences.insert(0, format!("Comparing {} with the baseline, in place of {replaced}.", names(&opened)));
    Some(Notice::new(sentences.join(" ")).offering("Keep both instead", Action::Open(opened, Placing::Beside(open))))
}
