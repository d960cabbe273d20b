//! Where files go that the user opens or drops.

use allocsim::File;
use allocsim::workbench::disk::{is_csv, is_hidden};
use allocsim::workbench::share::FILES;
use allocsim::workbench::words::{self, code};
use allocsim::workbench::{Edit, Succession};

use crate::document::{FileVersion, Input};
use crate::draft::{Command, Draft, DraftOrigin};
use crate::history::Gesture;
use crate::messages::{Action, Notice, Placing};
use crate::record::Selection;
use crate::view::View;

fn names<'d>(files: impl IntoIterator<Item = &'d FileVersion>) -> String {
    match Vec::from_iter(files) {
        files if files.len() > 2 => words::count(files.len(), "file"),
        files => words::and(files.iter().map(|file| code(file.name()))),
    }
}

/// Why files of these sizes cannot be opened together, so that none of them need be read.
pub fn refusal(files: &[(String, u64)]) -> Option<String> {
    let limit = format!("past the limit of {} MiB", File::LIMIT >> 20);
    match files {
        [] => Some("There is no YAML, JSON or CSV file in that, so nothing was opened.".to_owned()),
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
    (path.ends_with('/') || ["yaml", "yml", "json"].contains(&&*extension) || is_csv(path))
        && !path.split('/').skip(1).any(is_hidden)
}

/// One step of the draft's history.
pub(crate) fn open(draft: &mut Draft, opened: Vec<FileVersion>, placing: Placing) -> Option<Notice> {
    let open = draft.files().to_vec();
    let is_blank = |file: &FileVersion| open.len() == 1 && file.text().trim().is_empty();
    // A forecast is of no use without the manifests that are open.
    let are_forecasts = opened.iter().all(|file| is_csv(file.name()));
    let files = match placing {
        Placing::Beside(earlier) => earlier,
        Placing::Usual if draft.baseline().is_some() => return open_to_compare(draft, opened, Vec::new()),
        Placing::Usual if draft.origin != DraftOrigin::Own && !are_forecasts => {
            draft.selection = Selection::default();
            Vec::new()
        }
        Placing::Usual => open.iter().filter(|file| !is_blank(file)).cloned().collect(),
    };
    if are_forecasts {
        draft.selection.view = Some(View::Forecast.name().to_owned());
    }
    open_beside(draft, files, &opened)
}

fn open_beside(draft: &mut Draft, mut files: Vec<FileVersion>, opened: &[FileVersion]) -> Option<Notice> {
    let mut sentences = Vec::new();
    let mut renamed = Vec::new();
    let mut first = None;
    for document in opened {
        let mut placed = document.clone();
        match files.iter().find(|file| file.name() == document.name()) {
            Some(file) if file.text() == document.text() => {
                sentences.push(format!("{} is open already.", code(document.name())));
            }
            Some(_) => {
                placed = placed.with_unique_name(&files);
                renamed.push(placed.clone());
                files.push(placed.clone());
            }
            None => files.push(placed.clone()),
        }
        first.get_or_insert(placed);
    }
    if files.len() > FILES {
        return Some(Notice::new(too_many()));
    }
    draft.set_files(files, Gesture::begin());
    draft.select_file(first?.name());

    sentences.truncate(1);
    if !renamed.is_empty() {
        sentences.push(format!("That name is taken, so both files are kept. See {}.", names(&renamed)));
    }
    let empty = names(opened.iter().filter(|file| file.text().trim().is_empty()));
    if !empty.is_empty() {
        sentences.push(format!("There is no text in {empty}."));
    }
    (!sentences.is_empty()).then(|| Notice::new(sentences.join(" ")))
}

/// A shared file holds a whole input, so it takes the place of every open file.
pub(crate) fn compare_shared(draft: &mut Draft, opened: Vec<FileVersion>) -> Option<Notice> {
    let all = draft.files().iter().map(|file| file.name().to_owned()).collect();
    open_to_compare(draft, opened, all)
}

/// Only the worker can tell which files the new ones take the place of, besides `outdated`. Until it has, all are kept.
fn open_to_compare(draft: &mut Draft, opened: Vec<FileVersion>, outdated: Vec<String>) -> Option<Notice> {
    let mut files = draft.files().to_vec();
    let mut succession = Succession { new: Vec::new(), outdated };
    for document in opened {
        let document = if succession.is_new(document.name()) { document.with_unique_name(&files) } else { document };
        succession.new.push(document.name().to_owned());
        if let Some(at) = files.iter().position(|file| file.name() == document.name()) {
            let earlier = std::mem::replace(&mut files[at], document).with_unique_name(&files);
            succession.outdated.push(earlier.name().to_owned());
            files.push(earlier);
        } else {
            files.push(document);
        }
    }
    if files.len() > FILES {
        return Some(Notice::new(too_many()));
    }
    let gesture = Gesture::begin();
    draft.set_files(files, gesture);
    draft.select_file(succession.new.first()?);
    draft.selection.view = Some(View::Compare.name().to_owned());
    draft.command(Command::Edit(Edit::Supersede(succession), gesture));
    None
}

/// Those of `closed` whose text is neither in the baseline nor among the files.
pub(crate) fn unpinned(draft: &Draft, closed: &[FileVersion]) -> Vec<FileVersion> {
    let is_held = |file: &FileVersion| draft.content().documents().any(|held| held.text() == file.text());
    closed.iter().filter(|file| !is_held(file)).cloned().collect()
}

/// `input` had both the new files and the `closed` ones.
pub(crate) fn superseded(
    input: &Input,
    succession: &Succession,
    closed: &[FileVersion],
    has_kept_some: bool,
) -> Notice {
    let is_outdated = |file: &FileVersion| succession.outdated.iter().any(|name| name == file.name());
    let (new, earlier): (Vec<_>, Vec<_>) = input.files.iter().cloned().partition(|file| succession.is_new(file.name()));
    let comparing = format!("Comparing {} with the baseline", names(&new));
    let replaced = match closed {
        [] => return Notice::new(format!("{comparing}, beside the other files.")),
        _ if closed.iter().all(is_outdated) => "the earlier text".to_owned(),
        _ => names(closed),
    };
    let kept = if has_kept_some { " What had changed since the baseline is kept under Drafts." } else { "" };
    Notice::new(format!("{comparing}, in place of {replaced}.{kept}"))
        .offering("Keep both instead", Action::Open(new, Placing::Beside(earlier)))
}
